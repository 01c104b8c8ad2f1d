"""What the sweep offers when it opens."""

import pytest

from symgui.gui.panels.runs.sweep_dialog import SweepDialog
from tests.gui.work import weigh


@pytest.mark.parametrize(("weight", "ends"), [(1, (0.01, 100)), (0.001, (0.001, 10)), (500, (0.1, 500))])
def test_the_range_takes_in_the_present_weight_and_the_shipped_one(qtbot, session, weight, ends):
    weigh(session, 3, "shape_prior", weight)
    dialog = SweepDialog(session, None)
    qtbot.addWidget(dialog)
    assert (dialog.lowest.number, dialog.highest.number) == pytest.approx(ends)


def test_it_has_its_size_before_it_is_placed(qtbot, session):
    dialog = SweepDialog(session, None)
    qtbot.addWidget(dialog)
    planned = dialog.size()
    with qtbot.waitExposed(dialog):
        dialog.show()
    assert dialog.size() == planned
