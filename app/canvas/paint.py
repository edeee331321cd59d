"""Small helpers for painting."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen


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


def text_width(text: str, lettering: QFont) -> float:
    return QFontMetricsF(lettering).horizontalAdvance(text)


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    lettering: QFont,
    colour: str,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
) -> None:
    # Columns often differ only at their ends, so the middle gives way.
    short = QFontMetricsF(lettering).elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
    painter.setFont(lettering)
    painter.setPen(QColor(colour))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, short)


def draw_lock(painter: QPainter, centre: QPointF, colour: str) -> None:
    """The sign of what is frozen."""
    painter.setPen(pen(colour, 1.1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(-1.8, -4, 3.6, 6).translated(centre), 1.8, 1.8)
    painter.fillRect(QRectF(-3.2, -1, 6.4, 5).translated(centre), QColor(colour))


def draw_loop(painter: QPainter, centre: QPointF, colour: str) -> None:
    """The sign of a layer that hears its own last step."""
    painter.setPen(pen(colour, 1.5))
    painter.drawArc(QRectF(-4.5, -4.5, 9, 9).translated(centre), 50 * 16, 290 * 16)
    painter.drawPolyline([centre + QPointF(x, y) for x, y in ((3.6, -6.4), (3.6, -2.8), (0, -2.6))])


def as_point(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def as_pair(point: QPointF) -> tuple[float, float]:
    return point.x(), point.y()


def as_complex(point: QPointF) -> complex:
    return complex(point.x(), point.y())
