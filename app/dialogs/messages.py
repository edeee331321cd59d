"""Message boxes and file choosers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QWidget

from ...engine.basics import Refusal
from ..controls.widgets import column
from ..document import Document
from ..jobs import Cancelled
from ..memory import stamp

Button = QMessageBox.StandardButton
DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
# Those that the chores of any window will write. A file chooser cannot see them yet.
files_to_come: list[Path | None] = []


def tell(
    parent: QWidget | None, text: str, buttons: Button = Button.Ok, details: str = ""
) -> Button:
    box = QMessageBox(QMessageBox.Icon.Warning, "Neuroloom", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    if Button.Save in buttons:
        box.setDefaultButton(Button.Save)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def saved_or_discarded(parent: QWidget, question: str, save: Callable[[], bool]) -> bool:
    """Asks about unsaved work. False if the user cancels, or `save` does not succeed."""
    answer = tell(parent, question, Button.Save | Button.Discard | Button.Cancel)
    return save() if answer == Button.Save else answer == Button.Discard


def show_window(
    parent: QWidget, title: str, width: int, height: int, *content: QWidget, late: bool = False
) -> None:
    """One that only shows something, and blocks nothing. If `late`, the user may be typing."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, late)
    dialog.setLayout(column(*content, margin=12))
    dialog.resize(width, height)
    dialog.show()


@contextmanager
def refusals_told(parent: QWidget) -> Iterator[None]:
    """Ends the block on a refusal, which is shown, or when the user cancels."""
    try:
        yield
    except Refusal as refusal:
        tell(parent, str(refusal))
    except Cancelled:
        pass


def file_to_open(parent: QWidget, title: str, folder: Path, kinds: Mapping[str, str]) -> Path:
    """`kinds` maps descriptions to patterns. Raises `Cancelled`."""
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setNameFilters(
        [*(f"{name} ({pattern})" for name, pattern in kinds.items()), "All files (*)"]
    )
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return chosen_in(dialog)


def file_to_write(
    parent: QWidget, title: str, suggested: Path, kinds: Mapping[str, str], own: bool = False
) -> Path:
    """Every file that the window writes is named here, and so kept off the open project's files.

    `kinds` maps descriptions to suffixes. Only the project itself may replace its `own` file.
    Raises `Cancelled`, or a `Refusal`.
    """
    dialog = QFileDialog(parent, title, str(suggested.parent))
    suffixes = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
    dialog.setNameFilters(list(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before the real name is overwritten.
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
    # Under the bare name of a folder, Return would enter that folder.
    spelled = len(kinds) == 1 or "." in suggested.name or suggested.is_dir()
    dialog.selectFile(suggested.name + next(iter(kinds.values())) * spelled)
    path, suffix = chosen_in(dialog), suffixes[dialog.selectedNameFilter()]
    asked = path.suffix.lower() in kinds.values()
    if not asked:  # To the dialog, a name such as v1.2 already had a suffix.
        path = path.with_name(path.name + suffix)
    if not (stamp(path) or path.resolve() in files_to_come):
        return path
    for window in QApplication.topLevelWidgets():
        if document := window.findChild(Document, options=DIRECT):
            _spare(document, path, own)
    question = f"“{path.name}” already exists. Replace it?"
    if not stamp(path):
        question, asked = f"“{path.name}” is still being written. Replace it afterwards?", False
    if not asked and tell(parent, question, Button.Yes | Button.No) != Button.Yes:
        raise Cancelled
    return path


def _spare(document: Document, path: Path, own: bool) -> None:
    from ...engine.export.destination import refuse_source

    for name in (path, path.resolve()):  # Writing follows a link.
        refuse_source(name, document.project.data)
    if not own and document.path and document.path.resolve() == path.resolve():
        raise Refusal(
            f"“{path.name}” is the open project's file, which would lose its rows. "
            "Choose another name."
        )


def chosen_in(dialog: QFileDialog) -> Path:
    accepted, files = dialog.exec(), dialog.selectedFiles()
    dialog.deleteLater()
    if not accepted:
        raise Cancelled
    return Path(files[0])
