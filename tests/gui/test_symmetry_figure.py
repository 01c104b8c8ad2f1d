from symgui.gui.dialogs.evaluation.side_by_side import SideBySide


def test_one_menu_entry_shows_figure_1_and_leaves_the_project_alone(qtbot, window):
    before = window.session.document
    window.session.actions.named("The Paper's Figure 1").trigger()
    qtbot.waitUntil(
        lambda: bool((found := window.findChild(SideBySide)) and found.figures.topLevelItemCount())
    )
    dialog = window.findChild(SideBySide)
    rows = map(dialog.figures.topLevelItem, range(dialog.figures.topLevelItemCount()))
    row = next(row for row in rows if row.text(0).startswith("Albedo asymmetry"))
    assert float(row.text(1)) > 15 > 2 > float(row.text(2))
    assert "mimics" in dialog.windowTitle()
    assert window.session.document is before
    dialog.close()
