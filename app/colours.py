"""Colours that are made from those of a theme."""

from PySide6.QtGui import QColor


def mixed(ground: str, colour: str | QColor, share: float) -> QColor:
    """An opaque tint: so much of `colour` over `ground`."""
    a, b = QColor(ground), QColor(colour)
    pairs = (a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue())
    return QColor(*(round(under + (over - under) * share) for under, over in pairs))


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
