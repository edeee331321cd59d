"""A worksheet on which text stays text, and the workbook's few styles."""

import math
from collections.abc import Iterable
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

ACCENT, WASH, MUTED, BORDER, WARNING = "#5B47D6", "#E9E6FB", "#646B7D", "#D8DBE3", "#C22F3E"
MOST_DECIMALS = 12
STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 18},
    "section": {"bold": True, "font_size": 12, "font_color": ACCENT},
    "head": {"bold": True, "bg_color": WASH},
    "quiet": {"font_color": MUTED},
    "warning": {"font_color": WARNING},
    "indented": {"indent": 1},
    "right": {"align": "right"},
    "field": {"bg_color": "#FFF9E5", "border": 1, "border_color": BORDER, "align": "right"},
    "answer": {"bold": True, "font_size": 12, "font_color": ACCENT, "bottom": 1},
    "line": {"bold": True, "bottom": 1},
    "number": {},
    "category": {"num_format": "@"},  # Or Excel would work out the label =1+1, and make 01 a 1.
    "date": {"num_format": "yyyy-mm-dd"},
    "time": {"num_format": "yyyy-mm-dd hh:mm"},
    "figure": {"num_format": "0.0000", "align": "right"},
    **{
        f"decimals-{n}": {"num_format": f"#,##0.{'0' * n}".rstrip(".")}
        for n in range(MOST_DECIMALS)
    },
    "share": {"num_format": "0.0%", "align": "right"},
}


class Sheet:
    """Rows and columns count from 0. A style is names from `STYLES`, with spaces between."""

    def __init__(self, book: Workbook, name: str) -> None:
        self.book, self.name, self.raw = book, name, book.add_worksheet(name)
        self._formats: dict[str, Any] = {}
        self.raw.hide_gridlines(2)
        self.raw.set_landscape()
        self.raw.fit_to_pages(1, 0)

    def write(self, row: int, column: int, value: str | float, style: str = "") -> None:
        if isinstance(value, str) and value:
            write_text(self.raw, row, column, value, self._format(style))
        elif isinstance(value, str) or math.isnan(value):
            self.raw.write_blank(row, column, None, self._format(style))
        else:
            self.raw.write_number(row, column, value, self._format(style))

    def formula(
        self, row: int, column: int, text: str, value: str | float, style: str = ""
    ) -> None:
        """`value` is what a preview shows, which does not calculate."""
        self.raw.write_formula(row, column, f"={text}", self._format(style), value)

    def heads(self, row: int, names: Iterable[str], start: int = 0) -> None:
        for place, name in enumerate(names):
            self.write(row, start + place, name, "head right" if place else "head")

    def widths(self, *widths: float) -> None:
        for column, width in enumerate(widths):
            self.raw.set_column(column, column, width)

    def cell(self, row: int, column: int) -> str:
        """As other sheets refer to it."""
        return f"{self.name}!{xl_rowcol_to_cell(row, column)}"

    def cells(self, row: int, column: int, count: int) -> str:
        return f"{self.cell(row, column)}:{xl_rowcol_to_cell(row + count - 1, column)}"

    def _format(self, style: str) -> Any:
        if style not in self._formats:
            parts = {key: value for name in style.split() for key, value in STYLES[name].items()}
            self._formats[style] = self.book.add_format({"valign": "vcenter"} | parts)
        return self._formats[style]


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>"):  # In one piece, XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def decimals_for(spread: float) -> str:
    """The style that shows five digits of a number that varies by so much."""
    decimals = max(0, 4 - math.floor(math.log10(spread)))
    return f"decimals-{decimals}" if decimals < MOST_DECIMALS and spread < 1e12 else "number"


def width_for(texts: Iterable[str], least: int = 14) -> int:
    return min(max(least, *(len(text) + 3 for text in ("", *texts))), 48)
