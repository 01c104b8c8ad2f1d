"""Asks for the annotator's name, and for a face's label and note."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from symgui.errors import InputError
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, plain_label
from symgui.project.remarks import is_unsigned, signed

_NAME = "annotator/name"


def annotator_of(session: Session) -> str:
    """Empty until the user gives a name. The login name is never used, as it would end up in exports."""
    return str(session.preferences.recall(_NAME, ""))


def ask_for_name(session: Session) -> None:
    name = QLineEdit(annotator_of(session))
    unsigned = sum(is_unsigned(face) for entry in session.document.photos.values() for face in entry.faces)
    sign = QCheckBox(f"I also checked the faces that have no checker's name ({unsigned})")
    why = plain_label("It is kept with each face that you check, and goes into the project and its tables.")
    if run_form("Your name", ("", why), ("&Name", name), *[("", sign)] * bool(unsigned)):
        session.preferences.remember(_NAME, name.text().strip())
        if sign.isChecked():
            session.edit("Sign checked faces", partial(signed, checker=annotator_of(session)))
        session.face_changed.emit()


def ask_for_remarks(session: Session) -> None:
    if (ref := session.face_ref) is None:
        raise InputError("Open a photo first.")
    used = {face.label for entry in session.document.photos.values() for face in entry.faces}
    label, note = QComboBox(editable=True), QLineEdit(session.face.note)
    label.addItems(sorted(used | {""}))
    label.setCurrentText(session.face.label)
    label.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    label.setCompleter(None)  # type: ignore[arg-type]  # It would store "Group 1" as "Group 10".
    if field := label.lineEdit():
        field.selectAll()
    specimen = session.document.photos[ref.photo].specimen
    identity = described(QLineEdit(specimen.id), "The ID= of a .tps file, for the whole photo")
    if run_form("Label and note", ("&Label", label), ("&Note", note), ("Specimen &ID", identity)):
        named = {ref.photo: replace(specimen, id=identity.text().strip())}
        write = partial(replace, label=label.currentText().strip(), note=note.text().strip())
        session.edit("Label and note", lambda document: document.with_face(ref, write).with_specimens(named))


def run_form(title: str, *rows: tuple[str, QWidget]) -> bool:
    """Whether OK was pressed. The widgets can be read until control returns to the event loop."""
    dialog = QDialog(QApplication.activeWindow())
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    form = QFormLayout(dialog)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    for text, widget in (*rows, ("", buttons)):
        form.addRow(text, widget) if text else form.addRow(widget)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted
