from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel
from support.points import link_point, unit_point

from neuroloom.app.canvas import commands
from neuroloom.app.theme import LIGHT, rgb


def looks(canvas, at, colour):
    seen = canvas.viewport().grab().toImage().pixelColor(at)
    return np.abs(np.subtract(rgb(seen), rgb(QColor(colour)))).max() < 90


def numbers(canvas, id):
    return [text for _, _, text in canvas.drawing.layers[id].outputs.tiles]


def train_to(document, **changed):
    weights = {**document.run.weights, **changed}
    document.show_training(replace(document.run, weights=weights), None, False)


def test_neurons_show_the_row_until_it_is_taken_away(document, canvas):
    key, above = canvas.findChild(QLabel, "parameters"), QPoint(0, int(13 * canvas.zoom))
    document.show_example((50.0, -50.0))
    assert looks(canvas, unit_point(canvas, 0, 0) - above, LIGHT.positive)
    assert looks(canvas, unit_point(canvas, 0, 1) - above, LIGHT.negative)
    assert "One row" in key.text()
    document.show_example(None)
    assert not looks(canvas, unit_point(canvas, 0, 1) - above, LIGHT.negative)
    assert "parameters" in key.text()


def test_a_wire_shows_value_times_weight(document, canvas, mouse):
    train_to(document, **{"link-3-1": np.full((3, 1), 9.0), "bias-3": np.full(3, -99.0)})
    document.show_example((1.0, 1.0))
    at = link_point(canvas, (3, 1))
    assert looks(canvas, at, LIGHT.negative)
    mouse.move(at)
    assert "Signal −9 = value −1 × weight 9" in canvas.findChild(QLabel, "hint").text()
    document.show_example(None)
    assert looks(canvas, at, LIGHT.positive)


def test_the_row_follows_training_and_edits(document, canvas, mouse):
    document.show_example((1.0, 1.0))
    mouse.move(unit_point(canvas, 3, 0))
    train_to(document, **{"bias-3": np.array([99.0, -99.0, 99.0])})
    assert numbers(canvas, 3) == ["1.00", "−1.00", "1.00"]
    assert canvas.findChild(QLabel, "hint").text().startswith("Output 1\nBias 99")
    commands.resize(document, [3], 40)
    assert len(numbers(canvas, 3)) == 10
