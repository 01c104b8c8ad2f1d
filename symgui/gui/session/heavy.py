"""All that the first screen's modules need of numba, scipy and OpenCV. They reach it through `lazy`."""

# ruff: noqa: F401
from PIL import Image

from symgui.analysis.assessment import assess
from symgui.analysis.identity import identity_vector, similarity
from symgui.appearance.texture import recover_texture
from symgui.appearance.view_merge import View
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest, Resume
from symgui.gui.session.batch_work import PhotoWork, Task, find_faces
from symgui.io.landmarks.formats import LANDMARK_SUFFIXES
from symgui.io.photo.file import PHOTO_SUFFIXES, list_photos, read_photo, read_photo_size
from symgui.io.project.file import ProjectFile
from symgui.linking.reading import files_beside, gather_faces, read_beside, read_sheet
from symgui.linking.survey import observe, survey
from symgui.model.pairs import default_pairs
from symgui.model_store.library import find_model, load_model, reference_to
from symgui.render.scene import Scene
from symgui.runtime.workers import core_count, run_each
