"""The first screen: a drop target, the samples and the recent projects."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from symgui.gui import theme
from symgui.gui.session.session import Session
from symgui.gui.shell.files import Files
from symgui.gui.shell.recent import recent_titles
from symgui.io.samples import Sample, sample_photos

_SAMPLE_SIDE = 132
_MOST_RECENT = 6
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _label(text: str, scale: float = 1.0, bold: bool = False, muted: bool = False) -> QLabel:
    label = QLabel(text)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    label.setFont(font)
    label.setObjectName("muted" if muted else "")
    return label


class Welcome(QWidget):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__()
        self._session, self._files = session, files
        self.setAccessibleName("Welcome")
        self.samples: list[QToolButton] = []
        self.recent: list[QPushButton] = []
        self._drop = self._make_drop_target()
        self._sample_row, self._recent_column = QHBoxLayout(), QVBoxLayout()
        self._recent_column.setSpacing(0)
        self._nothing_recent = _label("Your work will be listed here.\nIt is saved as you go.", muted=True)
        self._recent_column.addWidget(self._nothing_recent)

        lower = QHBoxLayout()
        lower.setSpacing(36)
        for title, content, stretch in (
            ("Try a sample", self._sample_row, 0),
            ("Recent", self._recent_column, 1),
        ):
            column = QVBoxLayout()
            column.setSpacing(8)
            column.addWidget(_label(title, 1.15, bold=True))
            column.addLayout(content)
            column.addStretch()
            lower.addLayout(column, stretch)

        page = QWidget(maximumWidth=940)
        column = QVBoxLayout(page)
        column.addWidget(_label("symgui", 2.8, bold=True))
        column.addWidget(
            _label("One photo becomes a 3D face, its skin colour and its light.", 1.3, muted=True)
        )
        column.addSpacing(14)
        column.addWidget(self._drop)
        column.addSpacing(14)
        column.addLayout(lower)
        row = QHBoxLayout(self)
        row.addStretch(1)
        row.addWidget(page, 100, Qt.AlignmentFlag.AlignVCenter)
        row.addStretch(1)
        for sample in sample_photos():
            self._add_sample(sample)

    def invite(self, ready: bool) -> None:
        """Light up the drop target while something is dragged over the window."""
        self._drop.setProperty("ready", ready)
        self._drop.style().polish(self._drop)

    def showEvent(self, event: QShowEvent) -> None:
        for button in self.recent:
            button.hide()
            button.deleteLater()
        self.recent = []
        for path, title in list(recent_titles(self._session).items())[:_MOST_RECENT]:
            shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 220)
            button = QPushButton(theme.icon("history", "muted"), shown.replace("&", "&&"))
            button.setObjectName("recent")
            button.setToolTip(theme.as_tooltip(str(path)))
            button.clicked.connect(partial(self._open, path))
            self._recent_column.addWidget(button)
            self.recent.append(button)
        self._nothing_recent.setVisible(not self.recent)

    def _make_drop_target(self) -> QFrame:
        target = QFrame()
        target.setObjectName("drop")
        picture = QLabel(alignment=_CENTRE)
        picture.setPixmap(
            theme.icon("tray-arrow-down", "accent").pixmap(QSize(52, 52), self.devicePixelRatio())
        )
        buttons = QHBoxLayout()
        buttons.addStretch()
        for text, icon, choose in (
            ("Open Photos…", "image-plus", self._files.choose_files),
            ("Open Folder…", "folder-open-outline", self._files.choose_folder),
        ):
            button = QPushButton(theme.icon(icon), f" {text}")
            button.setMinimumSize(140, 32)
            button.clicked.connect(choose)
            buttons.addWidget(button)
        buttons.addStretch()
        column = QVBoxLayout(target)
        column.setContentsMargins(20, 22, 20, 24)
        column.addWidget(picture)
        column.addWidget(_label("Drop a photo, a video, a folder or a project here", 1.45), 0, _CENTRE)
        column.addWidget(_label("or paste a picture. Nothing leaves this computer.", muted=True), 0, _CENTRE)
        column.addSpacing(8)
        column.addLayout(buttons)
        return target

    def _add_sample(self, sample: Sample) -> None:
        side = round(_SAMPLE_SIDE * self.devicePixelRatio())
        small = QImage(str(sample.path)).scaledToHeight(side, Qt.TransformationMode.SmoothTransformation)
        button = QToolButton()
        button.setText(sample.title)
        button.setIcon(QIcon(QPixmap.fromImage(small)))
        button.setIconSize(QSize(_SAMPLE_SIDE, _SAMPLE_SIDE))
        button.setObjectName("card")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setToolTip("Open this sample")
        button.clicked.connect(partial(self._open, sample.path))
        self._sample_row.addWidget(button)
        self.samples.append(button)

    def _open(self, path: Path, *_: object) -> None:
        self._files.open_casually([path])
