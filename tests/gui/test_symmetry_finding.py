import pytest

from symgui.gui.present.chapters.symmetry import Asymmetries, SymmetryChapter
from symgui.gui.present.subject import Subject
from symgui.io.samples import sample_photos


@pytest.mark.parametrize(
    ("asymmetries", "words"),
    [
        (Asymmetries(0.05, 0.045, 0.01), "borrows skin"),
        (Asymmetries(0.05, 0.02, 0.01), "the fit expects"),
        (Asymmetries(0.05, 0.048, 0.045), "little difference"),
        (Asymmetries(0.03, 0.06, 0.05), "did not help"),
    ],
)
def test_the_finding_credits_what_made_the_difference(asymmetries, words):
    assert words in asymmetries.finding


def test_borrowed_skin_is_not_credited_to_the_fit(qtbot, session, settle):
    side_lit = next(sample for sample in sample_photos() if "side" in sample.path.name)
    session.importer.open([side_lit.path], True)
    settle(session)
    why = SymmetryChapter(session)
    qtbot.addWidget(why)
    why.open(Subject(session.face_ref, session.display.head, session.face.result))
    settle(session)
    assert "borrows skin" in why.caption.text() and why.figures().count("%") == 3
