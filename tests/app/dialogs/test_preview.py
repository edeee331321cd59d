import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog, QPushButton

from neuroloom.app.dialogs.column_edits import FormulaDialog, OrderDialog
from neuroloom.app.dialogs.column_list import MISSING, NAME, NOTE, ROLE, TYPE
from neuroloom.app.dialogs.preview import Preview
from neuroloom.app.dialogs.typed_table import TypedTable
from neuroloom.app.live import PACES


@pytest.fixture
def loans(tmp_path):
    random = np.random.default_rng(0)
    debt, income = random.uniform(1, 9, (2, 120)).round(2)
    table = {
        "id": range(1, 121),
        "debt": debt,
        "income": income,
        "region": random.choice(["EU", "NA", "AS"], 120),
        "grade": random.choice(["low", "medium", "high"], 120),
        "default": np.where(debt > income, "yes", "no"),
    }
    pd.DataFrame(table).to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


def click_cell(user, preview, row, column):
    cell = preview.list.visualRect(preview.list.cells.index(row, column))
    user.click(preview.list.viewport(), cell.center())


def pick(user, preview, row, column, option):
    click_cell(user, preview, row, column)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == option)
    user.click(menu, menu.actionGeometry(action).center())


def confirming(user, *steps):
    def confirm(preview):
        for step in steps:
            step(preview)
        user.click(preview.buttons.buttons()[0])

    user.expect(Preview, confirm)


def test_three_clicks_from_a_dropped_file_to_an_honest_score(user, loans):
    def look(preview):
        cell = preview.list.cells.cell
        assert [cell(row, ROLE).split()[0] for row in (0, 1, 5)] == ["ignored", "input", "target"]
        assert "row" in cell(0, NOTE) and int(cell(3, MISSING)) > 0

    confirming(user, look)
    user.drop(loans)
    user.window.parts.runner.set_pace(PACES[-1])
    user.click(user.window.transport.buttons["play"])
    user.wait(lambda: "commonest class" in user.window.banner.text.text(), timeout=60_000)
    assessment = user.window.parts.views.results.answer
    assert assessment.method == "cross-validation" and assessment.overall()["accuracy"] > 0.85
    user.press("Ctrl+Z")
    assert user.document.project.data.origin.title == "Circle"


def test_every_guess_can_be_changed(user, loans):
    def add_ratio(dialog):
        user.type(dialog.formula, "debt / wages")
        assert "no column “wages”" in dialog.message.text()
        user.type(dialog.formula, "debt / income")

    def put_high_last(dialog):
        for _ in range(2):
            user.click(next(b for b in dialog.findChildren(QPushButton) if b.text() == "Down"))
        dialog.accept()

    def change(preview):
        pick(user, preview, 1, ROLE, "ignored")
        click_cell(user, preview, 3, NAME)
        user.click(preview.literal)
        click_cell(user, preview, 4, NAME)
        user.expect(OrderDialog, put_high_last)
        user.click(preview.ordered)
        user.expect(FormulaDialog, add_ratio)
        user.click(preview.compute)
        user.choose(preview.network, "SPSS rule")

    confirming(user, change)
    user.drop(loans)
    project = user.document.project
    regions = tuple(f"region = {name}" for name in ("AS", "EU", "NA"))
    assert project.network.input.units == ("income", *regions, "grade", "debt / income")
    assert project.data.recipe.orders[0].labels == ("low", "medium", "high")
    assert [layer.size for layer in project.network.hidden] == [4]

    # Next month's file keeps all of that.
    pd.read_csv(loans, na_filter=False)[10:].to_csv(later := loans.with_stem("later"), index=False)
    confirming(user)
    user.drop(later)
    assert user.document.project.data.table.rows == 110
    assert user.document.project.network == project.network


def test_another_target_brings_its_task_and_frees_the_old_one(user, loans):
    confirming(user, lambda preview: user.choose(preview.target, "income"))
    user.drop(loans)
    recipe = user.document.project.data.recipe
    assert (recipe.targets, recipe.task) == (("income",), "regression")
    assert "default" in recipe.inputs


def test_columns_can_be_changed_later_and_training_is_kept_where_it_may_be(user, loans):
    confirming(user)
    user.drop(loans)
    user.click(user.window.transport.buttons["step"])
    user.settle()
    confirming(user, lambda preview: pick(user, preview, 4, ROLE, "ignored"))
    user.click(user.window.data_panel.columns)
    assert user.document.run.epoch == 1
    assert "grade" not in user.document.project.data.recipe.inputs
    confirming(user, lambda preview: pick(user, preview, 0, TYPE, "category"))
    user.click(user.window.data_panel.columns)
    assert user.document.project.data.table["id"].labels[:2] == ("1", "2")
    assert "grade" not in user.document.project.data.recipe.inputs


def test_a_sheet_is_chosen(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"a": [1, 5, 3], "b": [2, 9, 4]}).to_excel(book, sheet_name="One", index=False)
        pd.DataFrame({"c": [7, 2], "d": [1, 4]}).to_excel(book, sheet_name="Two", index=False)
    confirming(user, lambda preview: user.choose(preview.options.choices["sheet"], "Two"))
    user.drop(tmp_path / "book.xlsx")
    assert user.document.project.data.table.names == ("c", "d")


def test_an_ambiguous_file_asks_how_it_is_meant(user, tmp_path):
    (tmp_path / "days.csv").write_text("day,y\n01/02/2024,1.5\n03/07/2024,2.5\n02/11/2024,0.5\n")
    user.expect(QInputDialog, QDialog.accept)
    confirming(user)
    user.drop(tmp_path / "days.csv")
    days = user.document.project.data.table["day"]
    assert days.text(days.values[0]) == "2024-02-01"


def test_a_refusal_keeps_the_preview_open_and_cancel_changes_nothing(user, loans):
    def ask_too_much(preview):
        user.choose(preview.task, "a number")
        user.click(preview.buttons.buttons()[0])
        assert preview.isVisible() and "does not hold numbers" in preview.message.text()
        user.bot.keyClick(preview, Qt.Key.Key_Escape)

    user.expect(Preview, ask_too_much)
    user.drop(loans)
    assert not user.document.undo_stack.canUndo()


def test_cells_are_pasted_from_a_spreadsheet(user):
    QGuiApplication.clipboard().setText("size\tprice\n1,5\t10,25\n2\t20,5\n3,75\t30\n")
    confirming(user)
    user.press("Ctrl+V")
    assert list(user.document.project.data.table["size"].values) == [1.5, 2, 3.75]


def test_a_table_is_typed_in_and_is_not_scaled(user):
    def type_and(dialog):
        for row in ("000", "010", "100", "111"):
            for cell, key in zip(row, ["Tab", "Tab", "Return"], strict=True):
                user.bot.keyClicks(dialog.focusWidget() or dialog.grid, cell)
                user.bot.keySequence(dialog.focusWidget(), key)
                user.bot.wait(1)
        dialog.accept()

    user.expect(TypedTable, type_and)
    user.window.commands["type-table"].trigger()
    data = user.document.project.data
    assert [list(column.values) for column in data.table] == [
        [0, 0, 1, 1],
        [0, 1, 0, 1],
        [0, 0, 0, 1],
    ]
    assert (data.recipe.scaling, data.origin.handmade) == ("none", True)
