from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication
from support.training import trained

from neuroloom.app.dialogs.settings import choose_settings
from neuroloom.app.dialogs.typed_table import TypedTable
from neuroloom.app.plots.map.units import Tags
from neuroloom.app.results.assessment import best_assessment
from neuroloom.engine import load
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.project.examples.slides import gate
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.rules import Hebb
from neuroloom.engine.training.run import Run

Key = Qt.Key


def opened(user, name):
    user.document.open(load(f"example:{name}"))
    user.settle()
    return user.window.parts.views.panes.table


def column(table, title):
    (field,) = (field for field in table.grid.sheet.fields if field.title == title)
    return " ".join(map(field.text, range(table.grid.sheet.rowCount())))


def click(user, table, row, across):
    grid = table.grid
    user.click(grid.viewport(), grid.visualRect(grid.sheet.index(row, across)).center())


def test_rows_turn_wrong_as_targets_are_flipped_and_weights_typed(user):
    table, document = opened(user, "and-gate"), user.document
    assert (column(table, "sum"), table.tally.text()) == ("0 1 1 2", "4 of 4 right")
    click(user, table, 3, 2)
    assert (column(table, "target"), column(table, "")) == ("0 0 0 0", "✓ ✓ ✓ ✗")
    assert document.example == (1, 1)
    document.set_weights("Type", {Place(Neuron(1, "y = 1")): -3})
    assert column(table, "") == "✓ ✓ ✓ ✓"
    user.bot.keyClick(table.grid, Key.Key_Escape)
    assert document.example is None
    document.undo_stack.setIndex(0)
    assert table.tools.gate.currentText() == "AND"


def test_the_verdict_follows_the_presets_and_gives_weights(user):
    user.window.commands["gate-xor"].trigger()
    table = user.window.parts.views.panes.table
    user.wait(lambda: table.verdict.headline.text() == "Not linearly separable")
    assert table.grid.sheet.headerData(0, Qt.Orientation.Vertical) == "▶◆ 1"
    assert not user.window.data_panel.form.isVisible()
    user.choose(table.tools.gate, "Majority")
    user.choose(table.tools.inputs, "5 inputs")
    user.choose(table.tools.cells, "−1, +1")
    user.wait(lambda: table.verdict.use.isVisible())
    user.click(table.verdict.use)
    assert table.tally.text() == "32 of 32 right"


def test_a_single_row_is_typed_and_then_edited_in_place(user):
    def fill(dialog):
        dialog.grid.put([["a", "colour", "y"], ["34", "red", "1"]], 0, 0)
        dialog.accept()

    def enter(text):
        user.bot.keyClick(table.grid, Key.Key_F2)
        user.type(table.grid.focusWidget(), text)
        QApplication.processEvents()

    user.expect(TypedTable, fill)
    user.window.commands["type-table"].trigger()
    table, notices = user.window.parts.views.panes.table, []
    user.document.noticed.connect(notices.append)
    user.click(table.tools.buttons[0])
    enter("-1/2")
    enter("many")
    click(user, table, 1, 1)
    enter("blue")
    assert (column(table, "a"), notices[0].text) == ("34 −0.5", "“many” is not a number.")
    assert user.document.project.network.input.units == ("a", "colour = red", "colour = blue")
    for _ in range(2):
        click(user, table, 0, 0)
        user.bot.keyClick(table.grid, Key.Key_Delete)
    assert (column(table, "colour"), notices[-1].text) == (
        "blue",
        "A table needs at least one row.",
    )


def test_a_file_is_listed_but_not_edited(user):
    table = opened(user, "iris")
    user.window.commands["separable"].trigger()
    click(user, table, 0, 0)
    user.bot.keyClick(table.grid, Key.Key_Delete)
    assert user.document.example == (5.1, 3.5, 1.4, 0.2)
    assert not (user.document.undo_stack.canUndo() or table.tools.isVisible())


def test_hidden_space_and_the_cube_are_offered_where_they_apply(user):
    view = user.window.parts.views.boundary
    assert not view.switches.isVisible()
    opened(user, "xor-by-hand")
    user.click(view.switches.boxes["hidden"], QPoint(6, 8))
    user.settle()
    (tags,) = (mark for mark in view.chart.marks if isinstance(mark, Tags))
    assert tags.texts == ["00, 11", "01", "10"]
    for name in ("plane", "ball"):
        opened(user, name)
        before, camera = view.cube.grab().toImage(), view.cube.camera
        user.drag(view.cube, QPoint(40, 40), view.cube, QPoint(90, 40))
        user.bot.keyClick(view.cube, Key.Key_Down)
        assert view.cube.camera.tilt == camera.tilt + 6
        assert view.cube.isVisible() and view.cube.grab().toImage() != before


def stepped(user):
    user.settle()
    user.wait(lambda: not user.window.parts.stepper.walk.busy)


def test_stepper_table_and_canvas_have_one_row_in_play(user):
    table, stepper = opened(user, "and-gate"), user.window.parts.stepper
    table.edits.add_row()  # The fifth has the inputs of the fourth.
    click(user, table, 4, 0)
    user.press("Ctrl+B")
    stepped(user)
    assert (stepper.row.text(), table.grid.rows) == ("5", [4])
    user.click(stepper.apply)
    stepped(user)
    assert (stepper.row.text(), table.grid.rows) == ("1", [0])
    assert user.window.parts.canvas.drawing.wiring.flow is None
    click(user, table, 2, 0)
    stepped(user)
    assert (stepper.row.text(), table.grid.rows) == ("3", [2])

    user.click(stepper.hide_answers)
    sheet = table.grid.sheet
    assert [sheet.index(2, at).data() for at in range(6)] == ["1", "0", "0", "?", "?", "?"]
    user.press("Ctrl+B")
    assert table.tally.text() == "5 of 5 right" and user.window.parts.canvas.drawing.wiring.flow


def test_hebbs_remedy_rewrites_the_cells_and_scales_nothing(user):
    table = opened(user, "and-gate")
    choose_settings(user.document, "Hebb", optimiser=Hebb())
    user.click(user.window.banner.remedy)
    assert (column(table, "x1"), column(table, "target")) == ("−1 −1 1 1", "−1 −1 −1 1")
    assert user.document.project.data.recipe.scaling == "none"


def test_a_column_that_is_retyped_under_another_name_keeps_its_weights(user):
    def fill(dialog):
        dialog.grid.put([["rain", "x2", "wet"], ["0.5"]], 0, 0)
        dialog.accept()

    opened(user, "and-gate")
    document, before = user.document, user.document.project
    document.adopt("Learn", Model(before, Run({k: 3 * v for k, v in document.run.weights.items()})))
    user.expect(TypedTable, fill)
    user.window.commands["type-table"].trigger()
    assert document.project.network.typed()[Place(Neuron(1, "wet = 1"), Neuron(0, "rain"))] == 1
    for _ in range(2):
        assert document.run.weights["link-0-1"].tolist() == [[3], [3]]
        document.undo_stack.undo()
    assert document.project is before


def test_a_preset_that_takes_an_input_says_so(user):
    table = opened(user, "xor-by-hand")
    before = user.document.project
    user.choose(table.tools.gate, "NOT")
    assert "“x2” was removed" in user.window.banner.text.text()
    user.click(user.window.banner.remedy)
    assert user.document.project is before


def test_a_truth_table_is_scored_on_its_own_rows():
    project = gate("AND", [0] * 63 + [1], [(1,) * 6 + (6,)])
    found = best_assessment(Model(project, trained(project, 1)), lambda share: None)
    assert (found.method, found.score(), found.notes) == ("table", 1, ())
