"""Dresses Qt's widgets in a theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from .. import resources
from .theme import Theme

TEXT_PIXELS = 12


def dress(theme: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    folder = resources.FOLDER / "theme"
    template = Template((folder / "widgets.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(theme), folder=folder.as_posix())
    if sheet == application.styleSheet():
        return
    application.setStyle("Fusion")
    font = application.font()
    font.setPixelSize(TEXT_PIXELS)
    application.setFont(font)
    application.setPalette(_palette(theme))
    application.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    colours = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.surface: (role.Base, role.Button, role.ToolTipBase, role.HighlightedText),
        theme.window: (role.Window, role.AlternateBase),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.muted: (role.PlaceholderText,),
        theme.border: (role.Mid,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    return palette
