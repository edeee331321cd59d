from PySide6.QtCore import Qt

from neuroloom.app.controls.tables import Cells


def test_a_heading_of_the_table_that_was_shown_before_is_nothing(qapp):
    cells = Cells(["a"], [], lambda row, column: "")
    assert [cells.headerData(i, Qt.Orientation.Horizontal) for i in (-1, 0, 1)] == [None, "a", None]
