"""Small helpers for painting."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen


def mixed(ground: str, colour: str | QColor, share: float) -> QColor:
    """An opaque tint: so much of `colour` over `ground`."""
    a, b = QColor(ground), QColor(colour)
    pairs = (a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue())
    return QColor(*(round(under + (over - under) * share) for under, over in pairs))


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(
    colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def font(pixels: int, bold: bool = False) -> QFont:
    result = QFont()
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Hinted letters are spaced for one size, and look uneven at any other zoom.
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result
