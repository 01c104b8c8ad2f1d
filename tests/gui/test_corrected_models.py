import pytest

from symgui.gui.dialogs.models.dialog import ModelsDialog
from symgui.model_import.corrections import Corrections
from symgui.model_store.install import shelve
from tests.gui.panels import show
from tests.gui.work import hurry


@pytest.mark.parametrize("corrections", [Corrections({"nose_tip": 7}), Corrections().with_partner(3, 9)])
def test_a_correction_makes_fits_stale_until_they_are_run_again(
    qtbot, opened, settle, small_model, corrections
):
    def correct(corrections):
        dialog.preview.corrected.emit(corrections)
        settle(opened)
        return opened.fitting.plan.stale

    def fit():
        opened.fitting.update()
        settle(opened)
        return opened.fitting.plan.stale

    shelve(small_model, "small")
    opened.models.use("small")
    hurry(opened)
    settle(opened)
    assert fit() is None
    dialog = show(qtbot, ModelsDialog(opened))
    settle(opened)

    stale = correct(corrections)
    assert (stale.stage, stale.reason) == (0, "the model's corrections have changed")
    assert opened.display.result is opened.face.result
    assert correct(Corrections()) is None
    assert correct(corrections) and fit() is None
    assert correct(Corrections())
