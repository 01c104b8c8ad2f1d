"""All that the first screen's modules need of numba, scipy and OpenCV. They reach it through `lazy`."""

# ruff: noqa: F401
from PIL import Image

from symgui.analysis.identity import identity_vector, similarity
from symgui.annotation.learning.convention import learn_convention
from symgui.annotation.learning.proposal import example_of, look_under
from symgui.fitting.pipeline import MOST_VIEWS, ViewError, fit_views
from symgui.fitting.request import FitRequest, Resume
from symgui.fitting.setup import fitted_visibility
from symgui.gui.session.batch_work import PersonWork, PhotoWork, Task, find_faces
from symgui.io.landmarks.formats import LANDMARK_SUFFIXES
from symgui.io.landmarks.layouts import Layouts
from symgui.io.photo.file import PHOTO_SUFFIXES, list_photos, read_photo, read_photo_size
from symgui.io.project.file import ProjectFile
from symgui.io.video_file import VIDEO_SUFFIXES, is_video, videos_passed_over
from symgui.linking.reading import files_beside, gather_faces, largest_face, read_beside, read_sheet
from symgui.linking.survey import observe, survey
from symgui.model.pairs import default_pairs
from symgui.model_store.library import (
    find_model,
    is_superseded,
    load_model,
    reference_to,
    shares_mesh,
    typed_path,
)
from symgui.render.scene import Scene
from symgui.results.project_head import head_of
from symgui.runtime.threads import core_count
from symgui.runtime.workers import Outcome, run_each
from symgui.truth.rendering import render_test_photos
from symgui.truth.scans import read_scan
from symgui.truth.table import read_truth
from symgui.video.clip import fit_clip, read_frames
