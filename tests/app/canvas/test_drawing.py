from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor
from support.points import link_point, unit_point

from neuroloom.app.canvas import by_hand, commands
from neuroloom.app.canvas.shape import Part
from neuroloom.app.theme import DARK, LIGHT, rgb
from neuroloom.engine import load
from neuroloom.engine.analysis.geometry.maps import Mapper
from neuroloom.engine.network import edits
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.project.examples import EXAMPLES


def show(document, **changed):
    """Plays the training thread's part."""
    weights = {**document.run.weights, **changed}
    maps = Mapper(document.project, document.viewpoint).maps(weights)
    document.show_training(replace(document.run, weights=weights), maps, True)


def looks(canvas, at, colour):
    seen = canvas.viewport().grab().toImage().pixelColor(at)
    return np.abs(np.subtract(rgb(seen), rgb(QColor(colour)))).max() < 60


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_drawn_within_the_view(document, canvas, name):
    document.open(load(f"example:{name}"))
    show(document)
    for theme in (DARK, LIGHT):
        document.set_theme(theme)
        assert looks(canvas, QPoint(2, 2), theme.surface)
    drawn = canvas.mapFromScene(canvas.drawing.bounds()).boundingRect()
    assert canvas.viewport().rect().contains(drawn)


def test_a_picture_has_its_high_values_at_the_top(document, canvas):
    show(document)
    x2, edge = unit_point(canvas, 0, 1), QPoint(0, int(16 * canvas.zoom))
    assert looks(canvas, x2 - edge, LIGHT.positive)
    assert looks(canvas, x2 + edge, LIGHT.negative)


def test_outputs_take_the_colours_of_their_classes(document, canvas):
    show(document, **{"bias-1": np.array([-50.0])})
    assert looks(canvas, unit_point(canvas, 1, 0), LIGHT.class_colour(0))
    document.open(load("example:iris"))
    show(document, **{"bias-1": np.array([0, 0, 500.0])})
    assert looks(canvas, unit_point(canvas, 1, 2), LIGHT.class_colour(2))
    assert looks(canvas, unit_point(canvas, 1, 0), LIGHT.zero)


def test_wires_catch_up_with_the_last_weights_and_cut_ones_vanish(document, canvas, qtbot):
    at = link_point(canvas, (3, 1))
    for weight, colour in ((9, LIGHT.positive), (-9, LIGHT.negative)):
        show(document, **{"link-3-1": np.full((3, 1), weight)})
        qtbot.waitUntil(lambda colour=colour: bool(looks(canvas, at, colour)))
    output = Neuron(1, document.project.network.output.units[0])
    by_hand.cut_wire(document, Place(output, Neuron(3, "2")))
    assert looks(canvas, at, LIGHT.surface)


def test_a_block_gets_a_sample_of_its_wires(document, canvas, mouse):
    for id in (2, 3):
        document.edit_network("Resize", lambda network, id=id: edits.resize(network, id, 400))
    link = canvas.drawing.wiring.links[2, 3]
    assert len(link.route.paths) == 100
    assert link.units(99) == (399, 399)
    mouse.move(unit_point(canvas, 2, 399))
    assert document.hovered is None


def test_skip_links_pass_around_the_layers_between(document, canvas):
    for ends in ((0, 1), (0, 3), (2, 1)):
        commands.connect(document, *ends)
    for ends, link in canvas.drawing.wiring.links.items():
        band = link.mapToScene(link.route.band)
        others = (item for id, item in canvas.drawing.layers.items() if id not in ends)
        assert not any(band.intersects(x.mapRectToScene(x.outline.card)) for x in others)


def test_a_preview_of_pruning_marks_the_wires_that_would_go(document, canvas):
    link = canvas.drawing.wiring.links[3, 1]
    before = canvas.viewport().grab().toImage()
    canvas.show_cuts({"link-3-1": np.array([[False], [True], [False]])})
    assert link.doomed.tolist() == [False, True, False]
    assert canvas.viewport().grab().toImage() != before
    canvas.show_cuts({})
    assert canvas.viewport().grab().toImage() == before


def test_names_grow_when_seen_from_afar_and_are_clicked_where_they_stand(document, canvas):
    scene, card = canvas.drawing, canvas.drawing.layers[document.project.network.output.id]
    scene.keep_legible(1)
    bounds, above = scene.bounds(), card.pos() + QPointF(0, card.outline.header.top() - 8)
    assert card.part_at(above) is None
    scene.keep_legible(0.5)
    assert card.part_at(above) == (Part.BODY, 0)
    assert scene.bounds() == bounds
