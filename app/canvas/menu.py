"""The canvas's right-click menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from ...engine.basics import counted
from ..document import Document, Selection
from . import commands
from .scene import OnLayer, OnLink, Scene, Spot


def menu_for(scene: Scene, spot: Spot, actions: list[QAction], parent: QWidget) -> QMenu:
    """Selects what was clicked, since that is what the window's actions work on."""
    _select(scene.document, spot)
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    if isinstance(spot, OnLink):
        _add_wire_actions(menu, scene, spot)
        menu.addSeparator()
    menu.addActions(actions)
    return menu


def _select(document: Document, spot: Spot) -> None:
    if isinstance(spot, OnLayer) and spot.id not in document.selection.layers:
        document.select(Selection(frozenset({spot.id})))
    elif isinstance(spot, OnLink) and spot.ends not in document.selection.links:
        document.select(Selection(links=frozenset({spot.ends})))


def _add_wire_actions(menu: QMenu, scene: Scene, spot: OnLink) -> None:
    document, item = scene.document, scene.wiring.links[spot.ends]
    if spot.wire is not None:
        start, end = item.units(spot.wire)
        wire = item.source.layer.units[start], item.target.layer.units[end]
        cut = menu.addAction("Cut this wire")
        cut.triggered.connect(lambda: commands.cut_wire(document, spot.ends, wire))
    if absent := int((~document.project.network.present(item.link)).sum()):
        restore = menu.addAction(f"Restore {counted(absent, 'cut wire')}")
        restore.triggered.connect(lambda: commands.restore_wires(document, item.link))
