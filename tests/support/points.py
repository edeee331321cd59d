"""Where things are in the canvas's viewport."""

from neuroloom.app.canvas.paint import as_point


def unit_port_point(canvas, neuron):
    return canvas.mapFromScene(canvas.drawing.unit_port(neuron))


def number_point(canvas, place):
    return canvas.mapFromScene(as_point(canvas.drawing.tags.spot(place) or 0))


def layer_point(canvas, id):
    item = canvas.drawing.layers[id]
    return canvas.mapFromScene(item.pos() + item.outline.header.center())


def port_point(canvas, id):
    item = canvas.drawing.layers[id]
    return canvas.mapFromScene(item.pos() + item.outline.port)


def unit_point(canvas, id, index):
    item = canvas.drawing.layers[id]
    area = item.outline.units[item.outline.row_of(index)].translated(item.pos())
    return canvas.mapFromScene(area.center())


def link_point(canvas, ends):
    return canvas.mapFromScene(canvas.drawing.wiring.links[ends].middle())


def button_point(canvas, id, by):
    """Where a layer's + or − is."""
    return canvas.mapFromScene(canvas._button(id, by))
