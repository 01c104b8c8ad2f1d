"""Loads and compiles the fitting code while the user is still choosing a photo."""

import msgspec

from symgui.analysis.assessment import assess
from symgui.fitting.pipeline import fit
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.hair.growing import prepare_hair
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.model_store.library import load_model
from symgui.runtime.one_core import stay_on_one_core


def warm_up(session: Session) -> None:
    def work(job: Job) -> None:
        job.progress(0, 4, "loading the detector")
        stay_on_one_core()  # After each product, a second thread would spin on the other core for a while.
        if session.fitting.state != "idle":
            return
        photo = read_photo(sample_portrait())
        face = detect_largest_face(photo)
        job.progress(1, 4, "compiling the fit, which is slow only the first time")
        if face is None or session.fitting.running:
            return
        model, recipe = load_model(), RECIPES["default"]
        brief = tuple(msgspec.structs.replace(stage, iterations=1) for stage in recipe.stages)
        request = FitRequest.of(model, photo, face.anchors(), msgspec.structs.replace(recipe, stages=brief))
        result = fit(request, should_stop=lambda: job.should_stop() or session.fitting.running)
        job.progress(3, 4, "compiling the renderer")
        if not result.stopped:
            session.fitting.warm = True
            assess(model, photo, result)
            prepare_hair(model)

    session.jobs.run("Getting ready", work)
