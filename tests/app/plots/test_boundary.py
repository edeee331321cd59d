import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from support.training import dataset, project, table, trained

from neuroloom.app.plots.map.boundary import NO_ANSWER, NO_POINTS, NO_ROWS, BoundaryView
from neuroloom.app.plots.marks import Dots, Line
from neuroloom.app.theme import DARK
from neuroloom.engine import load
from neuroloom.engine.network.edits import disconnect

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def colour_at(view, x, y):
    picture = view.surface.grab().toImage()
    return picture.pixelColor(view.point_at(x, y) * picture.devicePixelRatio())


def same_hue(first, second):
    return abs(first.hue() - second.hue()) < 15


def marks(view, kind):
    return [mark for mark in view.chart.marks if isinstance(mark, kind)]


def rows(view):
    return np.array([column.values for column in view.document.project.data.table]).T


def drag(qtbot, view, *places, button=LEFT):
    points = [view.point_at(*place) for place in places]
    qtbot.mousePress(view.surface, button, pos=points[0])
    for point in points[1:]:
        qtbot.mouseMove(view.surface, point)
    qtbot.mouseRelease(view.surface, button, pos=points[-1])


def train(view, batches):
    view.document.show_training(trained(view.document.project, batches), None, new_maps=False)


def test_regions_have_their_classes_colours_the_right_way_up(shown):
    view = shown(BoundaryView, "blobs")
    train(view, 200)
    theme = view.document.theme
    assert same_hue(colour_at(view, -1, 5.7), theme.class_colour(0))
    assert same_hue(colour_at(view, 1, -5.7), theme.class_colour(1))
    (border,) = marks(view, Line)
    odds = view.document.model.predict_proba(np.array([border.x, border.y]).T)
    assert odds == pytest.approx(0.5, abs=1e-3)


def test_pointing_reads_the_probabilities(shown, qtbot):
    view = shown(BoundaryView, "blobs")
    train(view, 400)
    qtbot.mouseMove(view.surface, view.point_at(5, 5))
    qtbot.waitUntil(lambda: view.legend.text == "y\nA 100%\nB 0%\ntrain\nvalidation")


def test_a_hovered_neuron_takes_the_big_view(shown):
    view = shown(BoundaryView)
    document, network = view.document, view.document.project.network
    document.hover((network.input.id, 1))
    assert view.title.text() == "Inputs: x2"
    assert same_hue(colour_at(view, 5.5, 5.5), QColor(document.theme.positive))
    assert same_hue(colour_at(view, 5.5, -5.5), QColor(document.theme.negative))
    document.hover((network.hidden[0].id, 2))
    assert view.title.text() == "Hidden 1, unit 3"
    document.hover(None)
    assert view.title.text() == "Decision boundary"


def test_an_output_unit_keeps_the_colour_of_its_class(shown):
    view = shown(BoundaryView, "three-rings")
    view.document.hover((view.document.project.network.output.id, 2))
    assert view.legend.key.bar.stops[-1] == view.document.theme.class_colour(2).name()


def test_one_input_gives_the_fitted_curve(shown):
    view = shown(BoundaryView, "wave")
    (curve,) = marks(view, Line)
    assert curve.y == pytest.approx(view.document.model.predict(curve.x[:, None]), abs=1e-5)


def test_a_stroke_paints_evenly_and_undoes_as_one(shown, qtbot):
    view = shown(BoundaryView)
    qtbot.mouseClick(view.tools.swatches[1], LEFT)
    drag(qtbot, view, (-5, 5), (0, 5), (5, 5), (9, 5))
    x, y, label = rows(view)[400:].T
    assert len(x) > 15
    assert (x[0], *y) == pytest.approx((-5, *[5] * len(y)), abs=0.06)
    assert x.max() <= 6
    assert set(label) == {1}
    assert marks(view, Dots)[0].points.shape[1] == 400 + len(x)
    view.document.undo_stack.undo()
    assert len(rows(view)) == 400


def test_new_classes_can_be_painted_up_to_the_limit(shown, qtbot):
    view = shown(BoundaryView)
    for position in range(2, 8):
        swatch = view.tools.swatches[position]
        assert swatch.accessibleName() == "Paint a new class"
        qtbot.mouseClick(swatch, LEFT)
        drag(qtbot, view, (position - 4, 5.6))
    assert view.document.model.classes == tuple("ABCDEFGH")
    assert view.minimumSizeHint().width() <= 340
    view.document.undo_stack.setIndex(0)
    assert view.tools.swatches[0].isChecked()


@pytest.mark.parametrize(("example", "row"), [("hills", [3, 1, -1]), ("wave", [3, 1])])
def test_numbers_can_be_painted(shown, qtbot, example, row):
    view = shown(BoundaryView, example)
    drag(qtbot, view, (3, 1))
    assert rows(view)[-1] == pytest.approx(row, abs=0.06)


@pytest.mark.parametrize("button", [LEFT, RIGHT])
def test_erasing_clears_the_whole_way(shown, qtbot, button):
    view = shown(BoundaryView)
    if button == LEFT:
        qtbot.mouseClick(view.tools.eraser, LEFT)
    drag(qtbot, view, (-5.5, 0), (5.5, 0), button=button)
    assert 0.5 < np.abs(rows(view)[:, 1]).min() < 0.8
    assert view.document.undo_stack.count() == 1


def test_a_cleared_plane_can_be_painted_again(shown, qtbot):
    view = shown(BoundaryView)
    qtbot.mouseClick(view.tools.eraser, LEFT)
    qtbot.mouseClick(view.tools.clearer, LEFT)
    assert view.chart.message == NO_POINTS
    drag(qtbot, view, (4, 4))
    assert (len(rows(view)), view.chart.message) == (1, "")
    assert colour_at(view, *rows(view)[0, :2]) == view.document.theme.class_colour(0)


def test_training_goes_on_under_the_brush(document, runner, qtbot):
    view = BoundaryView(document)
    qtbot.addWidget(view)
    view.show()
    runner.play()
    qtbot.waitUntil(lambda: document.run.epoch > 1)
    drag(qtbot, view, (-5, 5), (-3, 5))
    epoch = document.run.epoch
    qtbot.waitUntil(lambda: document.run.epoch > epoch)
    assert len(rows(view)) > 400


def test_a_file_has_choosers_and_no_brush(shown, qtbot):
    view = shown(BoundaryView, "iris")
    drag(qtbot, view, (0, 0))
    assert not (view.tools.isVisible() or view.document.undo_stack.count())
    assert view.caption.text().startswith("Principal") and not view.choosers.up.isVisible()
    qtbot.keyClick(view.choosers.plane, Qt.Key.Key_Down)
    assert [scale.title for scale in view.chart.scales] == ["sepallength", "sepalwidth"]
    qtbot.keyClick(view.choosers.across, Qt.Key.Key_Down)
    assert [scale.title for scale in view.chart.scales] == ["sepalwidth", "sepallength"]


def test_targets_can_be_chosen_and_names_are_plain_text(shown, qtbot):
    count = np.arange(20.0)
    columns = {"<b>x</b>": count, "w": count % 3, "y": count, "<i>z": 1000 + count}
    view = shown(BoundaryView, project(dataset(table(**columns), ("y", "<i>z"))))
    assert not view.choosers.plane.isVisible()
    assert view.chart.getAxis("bottom").label.toPlainText().strip() == "<b>x</b>"
    qtbot.keyClick(view.choosers.target, Qt.Key.Key_Down)
    assert view.legend.key.bar.span == (1000, 1019)
    assert "&lt;i&gt;z" in view.legend.toolTip()


def test_empty_states_say_why(shown):
    view = shown(BoundaryView)
    view.document.edit_network("Cut", lambda n: disconnect(n, [k.ends for k in n.links]))
    assert view.chart.message == NO_ANSWER
    view.document.open(load("example:iris").without_rows())
    assert (view.chart.message, view.chart.marks) == (NO_ROWS, [])


def test_a_hidden_view_rests_and_then_catches_up(shown):
    view = shown(BoundaryView)
    view.hide()
    before = view.chart.marks
    train(view, 5)
    view.document.set_theme(DARK)
    assert view.chart.marks is before
    view.show()
    assert view.chart.marks is not before
    assert view.surface.grab().toImage().pixelColor(QPoint(1, 1)) == QColor(DARK.surface)
