from symgui.gui.dialogs.evaluation.form import EvaluationForm


def test_a_tilde_that_is_nobodys_home_is_an_ordinary_folder_to_evaluate(session, qtbot):
    qtbot.addWidget(form := EvaluationForm(session))
    form.entries["folder"].setText("~no such user")
    assert form.arguments()["folder"].name == "~no such user"
