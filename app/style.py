"""Dresses Qt's widgets in a theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from .. import resources
from .theme import Theme

TEXT_PIXELS = 12


def dress(theme: Theme) -> None:
    with dressing(theme):
        pass


@contextmanager
def dressing(theme: Theme) -> Iterator[None]:
    """The style sheet comes last: under it, Qt styles a widget anew for each new ancestor."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    folder = resources.FOLDER / "theme"
    template = Template((folder / "widgets.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(theme), folder=folder.as_posix())
    if sheet == application.styleSheet():
        yield
        return
    if application.styleSheet():
        application.setStyleSheet("")  # Qt replaces one sheet by another three times as slowly.
    else:
        application.setStyle("Fusion")
    font = application.font()
    font.setPixelSize(TEXT_PIXELS)
    application.setFont(font)
    application.setPalette(_palette(theme))
    yield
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
