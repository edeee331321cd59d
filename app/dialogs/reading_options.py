"""How a file is read: the sheet, the header, the separator, the decimal mark, the date order."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QInputDialog, QWidget

from ...engine.data.readers import Ambiguous, Reading, ReadOptions
from ..controls.fields import Choice
from ..controls.form import captioned
from ..controls.widgets import explain, row
from ..jobs import Cancelled
from ..text import tip

OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "header": ("First row", {"Names": True, "Data": False}),
    "separator": (
        "Separator",
        {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Spaces": " ", "Bar": "|", "None": ""},
    ),
    "decimal": ("Decimals", {"Point: 1,234.5": ".", "Comma: 1.234,5": ","}),
    "day_first": ("Dates", {"Day first": True, "Month first": False}),
}


class ReadingOptions(QWidget):
    """Shows the options that matter for the file at hand."""

    def __init__(self, choose: Callable[[str, Any], object]) -> None:
        super().__init__()
        self.choices: dict[str, Choice] = {}
        self._cells: dict[str, QWidget] = {}
        for name, (title, values) in ({"sheet": ("Sheet", {})} | OPTIONS).items():
            options = [(text, value, "") for text, value in values.items()]
            choice = self.choices[name] = Choice(options, partial(choose, name))
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            choice.setMaximumWidth(150)
            explain(choice, title, "Change this if the table was not read as you meant it.")
            self._cells[name] = captioned(title, choice)
        self.setLayout(row(*self._cells.values()))

    def show_reading(self, reading: Reading) -> None:
        self.choices["sheet"].offer([(name, name, "") for name in reading.sheets])
        for name, choice in self.choices.items():
            value = getattr(reading.options, name)
            choice.show_value(value)
            self._cells[name].setVisible(value is not None and choice.count() > 1)


def settled(parent: QWidget, options: ReadOptions, ambiguity: Ambiguous) -> ReadOptions:
    """Asks which way a file is meant. Raises `Cancelled`."""
    if ambiguity.option not in OPTIONS:
        raise ambiguity
    title, values = OPTIONS[ambiguity.option]
    answer, given = QInputDialog.getItem(
        parent, title, tip(str(ambiguity)), list(values), editable=False
    )
    if not given:
        raise Cancelled
    return replace(options, **{ambiguity.option: values[answer]})
