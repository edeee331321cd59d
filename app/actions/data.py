"""The Data menu."""

from functools import partial

from ...engine.data.generated import PATTERNS
from ...engine.project.examples import BUNDLED
from ..parts import Parts
from .action import Action, Menu


def menu(parts: Parts) -> Menu:
    data, document = parts.data, parts.document

    def generated() -> bool:
        return document.project.data.origin.generation is not None

    def own_rows() -> bool:
        return document.project.data.table.rows > 0 and not generated()

    real = [
        Action(name, each.title, partial(data.open_bundled, name)) for name, each in BUNDLED.items()
    ]
    patterns = [
        Action(f"pattern-{name}", each.title, partial(data.generate, name))
        for name, each in PATTERNS.items()
    ]
    return "&Data", [
        Action("open-data", "&Open data…", parts.files.choose_data, ("Ctrl+Shift+O",)),
        Action("paste-cells", "&Paste cells…", data.paste_cells),
        Action("type-table", "&Type a table…", data.type_table),
        ("&Real data sets", [*real]),
        ("&Generated data sets", [*patterns]),
        None,
        Action("columns", "&Columns…", data.edit_columns, enabled=own_rows),
        Action("redraw", "Draw &new points", data.redraw, enabled=generated),
    ]
