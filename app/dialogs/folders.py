"""Choosing a folder."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..jobs import Cancelled
from .messages import Button, chosen_in


def folder_to_open(parent: QWidget, title: str, start: Path) -> Path:
    """Raises `Cancelled`."""
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return chosen_in(dialog)


def wants_one_file(parent: QWidget) -> bool:
    """No system's chooser takes both files and folders. Raises `Cancelled`."""
    question = "Predict one file, or all the pictures in a folder?"
    box = QMessageBox(QMessageBox.Icon.Question, "Neuroloom", question, Button.Cancel, parent)
    file, folder = (
        box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in ("A file…", "A folder…")
    )
    box.setDefaultButton(folder)
    box.exec()
    box.deleteLater()
    if box.clickedButton() not in (file, folder):
        raise Cancelled
    return box.clickedButton() is file
