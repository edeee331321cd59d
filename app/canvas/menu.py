"""The canvas's right-click menu."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from ..document import Selection
from . import values
from .scene import OnLayer, OnLink, Scene, Spot


def menu_for(scene: Scene, spot: Spot, fill: Callable[[QMenu], None], parent: QWidget) -> QMenu:
    """Selects what was clicked, since that is what the window's actions work on."""
    if not _among_several(scene.document.selection, spot) and (chosen := selection_at(scene, spot)):
        scene.document.select(chosen)
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    fill(menu)
    return menu


def selection_at(scene: Scene, spot: Spot) -> Selection | None:
    """What a plain click selects. The rows of a block only stand for it."""
    if place := scene.place_at(spot):
        return values.selection_of(place)
    if isinstance(spot, OnLayer):
        neuron = None if scene.layers[spot.id].outline.is_block else scene.neuron_at(spot)
        return Selection(frozenset({spot.id}), neuron=neuron)
    return Selection(links=frozenset({spot.ends})) if isinstance(spot, OnLink) else None


def _among_several(selection: Selection, spot: Spot) -> bool:
    if len(selection.layers) + len(selection.links) < 2:
        return False
    if isinstance(spot, OnLayer):
        return spot.id in selection.layers
    return isinstance(spot, OnLink) and spot.ends in selection.links
