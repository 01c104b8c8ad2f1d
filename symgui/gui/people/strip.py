"""The views of the person on show, side by side, with what would improve their head."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from symgui.gui.people.card import ViewCard, card_height
from symgui.gui.people.state import advice, describe_views
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import in_a_column, in_a_row
from symgui.gui.widgets.remark import Remark


class ViewStrip(QWidget):
    """It takes no room unless the face on show belongs to a person with several."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cards: list[ViewCard] = []
        self.advice = Remark()
        self.advice.setAccessibleName("Advice on this person's photos")
        self._row, holder = in_a_row(None, spacing=3), QWidget()
        holder.setLayout(self._row)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(holder)
        self._scroller.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        in_a_column(self, self._scroller, self.advice, spacing=2, margins=(4, 3))
        self._fit_height()
        self._shown: object = None
        soon = Later(self, self._refresh)
        session.people.changed.connect(soon.throttle)
        session.photo_changed.connect(soon.throttle)
        self._refresh()

    def _fit_height(self) -> None:
        bar = self._scroller.horizontalScrollBar()
        self._scroller.setFixedHeight(card_height(self) + bar.sizeHint().height() * (bar.maximum() > 0))

    def _refresh(self) -> None:
        views = describe_views(self._session)
        self.setVisible(bool(views))
        while len(self.cards) > len(views):
            self._row.removeWidget(card := self.cards.pop())
            card.hide()
            card.deleteLater()
        while len(self.cards) < len(views):
            self._row.insertWidget(len(self.cards), card := ViewCard(self._session))
            self.cards.append(card)
        for card, view in zip(self.cards, views, strict=True):
            card.show_view(view)
            if view.ref == self._session.face_ref != self._shown:
                self._scroller.ensureWidgetVisible(card)
        self._shown = self._session.face_ref
        self.advice.say(*advice(views))
