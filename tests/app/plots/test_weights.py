import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from support.training import clouds, project, trained

from neuroloom.app.plots.weights import HISTOGRAMS, MATRICES, NO_LINKS, OVER_TIME, WeightsView
from neuroloom.engine.network.edits import disconnect
from neuroloom.engine.network.neurons import set_wire
from neuroloom.engine.training.run import Run

TABS = OVER_TIME, HISTOGRAMS, MATRICES


@pytest.fixture
def by_hand(shown, qtbot):
    """Two inputs and two hidden units, with one wire cut."""
    view = shown(WeightsView, project(clouds(), [2]))
    document = view.document
    first, second = document.project.network.links
    hidden = document.project.network.hidden[0]
    document.edit_network("Cut", lambda n: set_wire(n, first.ends, ("v", hidden.units[1]), False))
    weights = {
        first.matrix: np.array([[2, -2], [0.5, 0]]),
        second.matrix: np.ones((2, 1)),
        hidden.bias: np.array([0.25, -0.75]),
    }
    document.show_training(Run({**document.run.weights, **weights}), None, new_maps=False)
    return view


def test_curves_end_on_each_links_mean_magnitude(shown, qtbot):
    view = shown(WeightsView)
    run, network = trained(view.document.project, 56), view.document.project.network
    view.document.show_training(run, None, new_maps=False)
    qtbot.waitUntil(lambda: not view.chart.message)
    sizes = [np.abs(run.weights[link.matrix]).mean() for link in network.links]
    assert [line.y[-1] for line in view.chart.marks] == pytest.approx(sizes)
    assert view.legend.text.splitlines() == [network.title(link) for link in network.links]


def test_histograms_leave_out_absent_wires(by_hand, qtbot):
    qtbot.mouseClick(by_hand.tabs.buttons[HISTOGRAMS], Qt.MouseButton.LeftButton)
    bars = by_hand.chart.marks[0]
    assert np.flatnonzero(bars.tops > bars.base).tolist() == [0, 19, 30]


@pytest.mark.parametrize(
    ("part", "across", "down", "reading", "colour"),
    [
        (0, 0.25, 0.25, "u\n→ Hidden 1, unit 1\nweight 2", "positive"),
        (0, 0.75, 0.25, "u\n→ Hidden 1, unit 2\nweight −2", "negative"),
        (0, 0.75, 0.75, "v\n→ Hidden 1, unit 2\nweight no wire", "muted"),
        (1, 0.75, 0.5, "\nHidden 1, unit 2\nbias −0.75", None),
    ],
)
def test_a_cell_shows_and_tells_its_value(by_hand, qtbot, part, across, down, reading, colour):
    by_hand.show_tab(MATRICES)
    qtbot.wait(1)
    box = by_hand.matrices.boxes(0)[part]
    point = (box.topLeft() + QPointF(across * box.width(), down * box.height())).toPoint()
    qtbot.mouseMove(by_hand.matrices, point)
    qtbot.waitUntil(lambda: by_hand.legend.text == reading)
    if colour:
        picture = by_hand.matrices.grab().toImage()
        found = picture.pixelColor(point * picture.devicePixelRatio())
        assert found == QColor(getattr(by_hand.document.theme, colour))


def test_one_of_many_large_links_can_be_chosen(shown, qtbot):
    view = shown(WeightsView, project(clouds(), [784, 128, *[3] * 20]))
    for tab in TABS:
        view.show_tab(tab)
        view.grab()
    view.show_tab(HISTOGRAMS)
    assert len(view.chart.marks) == 23
    qtbot.keyClick(view.chooser, Qt.Key.Key_Down)
    assert (len(view.chart.marks), view.legend.text) == (1, "Inputs → Hidden 1")
    assert view.minimumSizeHint().width() <= 340


@pytest.mark.parametrize("tab", TABS)
def test_without_links_it_says_what_to_do(shown, tab):
    view = shown(WeightsView)
    view.document.edit_network("Cut", lambda n: disconnect(n, [k.ends for k in n.links]))
    view.show_tab(tab)
    view.grab()
    assert (view.chart.message, view.legend.text) == (NO_LINKS, "")
