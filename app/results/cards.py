"""The frame that every part of the results stands in."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from ..widgets import column, holding, label, row


def titled(title: str, *body: QWidget | QLayout, beside: QWidget | None = None) -> QFrame:
    """The first part of the body takes the room that is left."""
    layout = column(row(label(title, "title"), None, *filter(None, [beside])), *body, spacing=3)
    layout.setContentsMargins(12, 7, 10, 7)
    layout.setStretch(1, 1)
    return holding(layout, "card")
