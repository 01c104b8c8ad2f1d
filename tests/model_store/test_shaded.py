import numpy as np
import pytest

import symgui
from symgui.io.samples import rendered_sample
from symgui.model.shaded import shaded
from symgui.model_store.library import find_model, import_template, is_superseded, shares_mesh
from symgui.results.earlier_fit import read_fit


def test_five_orthogonal_antisymmetric_modes_come_first(model):
    derived = symgui.load_model("built-in-shaded")
    assert "mimic a model learnt from lit scans" in derived.source
    assert np.array_equal(derived.albedo.basis[..., 5:], model.albedo.basis)
    modes = derived.albedo.basis[..., :5]
    flat = modes[model.face_mask].reshape(-1, 5) / np.linalg.norm(model.albedo.mean[model.face_mask])
    assert flat.T @ flat == pytest.approx(np.diag([0.1, 0.05, 0.05, 0.05, 0.05]) ** 2, abs=1e-5)
    assert np.abs(modes + modes[model.mirror])[model.face_mask].mean() < 0.1 * np.abs(modes).mean()


def test_a_fit_on_an_earlier_model_s_shaded_form_still_opens(model, tmp_path):
    earlier = shaded(import_template())
    face = symgui.fit_photo(rendered_sample("side-lit"), model=earlier, last_stage="Pose")
    face.save(tmp_path)
    assert read_fit(tmp_path / "fit.json")[0] is earlier is find_model("built-in-shaded", earlier.digest)
    assert is_superseded(earlier.digest) and shares_mesh(model, earlier.digest)
    # Stored coefficients count on these very modes.
    assert earlier.albedo.basis[1000, 0, :5] == pytest.approx(
        [-0.05028, 0.031059, -0.116587, 0.168929, 0.004332], abs=1e-5
    )


@pytest.mark.parametrize("name", ["side-lit", "yaleB07_P00A-070E+00.pgm"])
def test_without_eq_8_the_shadow_goes_into_the_skin_and_with_it_into_the_light(request, name):
    photo = rendered_sample(name) if name == "side-lit" else next(request.getfixturevalue("data").rglob(name))
    without, with_it = (
        symgui.fit_photo(photo, None, recipe, "built-in-shaded", last_stage="Light")
        for recipe in ("paper-no-symmetry", "paper")
    )
    assert without.assessment.albedo_asymmetry >= 0.15 and with_it.assessment.albedo_asymmetry <= 0.02

    def lit_over_dark(face, kind):
        x = face.image("normals")[..., 0] * np.sign(face.parameters.light.angles[0])
        return face.image(kind)[x > 0.4].mean() / face.image(kind)[x < -0.4].mean()

    assert lit_over_dark(without, "albedo") > 1.3 > 1.1 > lit_over_dark(with_it, "albedo")
    assert lit_over_dark(with_it, "shading") > 1.2 * lit_over_dark(without, "shading")
