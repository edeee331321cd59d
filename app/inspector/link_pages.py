"""A selected wire, a selected link, and several things at once."""

from ...engine.analysis.names import shown_name
from ...engine.basics import counted
from ...engine.layers.dense import Dense
from ...engine.network import edits, neurons
from ...engine.network.habits import may_delay
from ...engine.network.links import Link
from ..canvas import by_hand
from ..controls.widgets import STRETCH, button, column, row
from ..document import Document
from ..plots.controls import Label
from ..text import tip, true_minus
from .page import Page, switch
from .weight_editor import WeightEditor
from .weight_table import WeightTable

DELAY = "A delayed wire carries what its source gave one step before, and 0 at the first step."


class WirePage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.title = Label("title")
        self.title.setMaximumWidth(250)
        self.weight = WeightEditor(document)
        self.weight.setMinimumWidth(220)
        self.frozen = switch("Frozen", "Training leaves this weight alone.", self._freeze)
        self.cut = button("Cut", "Removes this wire.", self._cut)
        self.delayed = switch("Delayed", DELAY, self._delay)
        switches = column(self.frozen, self.delayed, spacing=0)
        line = row(self.title, self.weight, switches, self.cut, spacing=14)
        line.setStretchFactor(self.weight, 1)
        self.arrange(line)

    def present(self) -> str:
        network, wire = self.document.project.network, self.document.selection.wire
        link = network.link(wire.ends) if wire else None
        assert wire and wire.source and link
        self._wire = wire
        giver, taker = shown_name(network, wire.source), shown_name(network, wire.target)
        self.title.setText(f"{giver} → {taker}")
        self.title.setToolTip(tip(self.title.text()))
        self.weight.present(wire)
        self.frozen.show_value(by_hand.is_frozen(network, wire))
        typed = dict(link.typed).get(wire.wire)
        start = "" if typed is None else true_minus(f" Reset returns it to {typed:.6g}.")
        self.delayed.setVisible(may_delay(network, link))
        self.delayed.show_value(late := wire.wire in link.delayed)
        when = ", delayed by one step," * late
        return f"The wire adds weight · “{giver}”{when} to the sum of “{taker}”.{start}"

    def follow_run(self) -> None:
        self.weight.follow()

    def _freeze(self, frozen: bool) -> None:
        by_hand.freeze_number(self.document, self._wire, frozen)

    def _delay(self, late: bool) -> None:
        self.document.edit_network("Change delay", lambda n: neurons.delay(n, self._wire, late))

    def _cut(self) -> None:
        wire = self._wire  # Unlike after Del, its link stays selected.
        self.document.edit_network(
            "Cut wire", lambda n: neurons.set_wire(n, wire.ends, wire.wire, False)
        )


class LinkPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.title = Label("title")
        self.frozen = switch("Freeze all", "Training leaves all its weights alone.", self._freeze)
        self.numbers = button(
            "Weights…", "Shows every weight, to read or type.", self._show_numbers
        )
        self.delayed = switch("Delay all", DELAY, self._delay)
        self.arrange(self.title, STRETCH, self.delayed, self.frozen, self.numbers)

    @property
    def _link(self) -> Link:
        (ends,) = self.document.selection.links
        link = self.document.project.network.link(ends)
        assert link
        return link

    def present(self) -> str:
        network, link = self.document.project.network, self._link
        self.title.setText(network.title(link))
        source, target = map(network.layer, link.ends)
        for widget in (self.frozen, self.numbers):
            widget.setVisible(target.weighted)
        self.delayed.setVisible(may_delay(network, link))
        self.delayed.show_value(not link.immediate)
        if not target.weighted:
            return f"A plain link, with no weights. It hands on {source.shape} as it is."
        present, by_layer = network.present(link), isinstance(target, Dense) and target.frozen
        held = link.frozen.array(source.units, target.units) | by_layer
        wires, frozen = int(present.sum()), int((present & held).sum())
        self.frozen.show_value(frozen == wires)
        self.frozen.setEnabled(not by_layer)
        why = f" with all of “{target.name}”" * by_layer
        more = f", {frozen:,} frozen{why}" if frozen else ""
        if link.delays:
            more += f", {int(network.delayed(link).sum()):,} delayed by one step"
        places = ("", " Every step uses the same weights.", " Every pixel uses the same weights.")
        count = f"{wires:,} of {counted(present.size, 'wire')} present{more}."
        return count + places[len(source.extent)]

    def _freeze(self, frozen: bool) -> None:
        by_hand.freeze_links(self.document, frozen)

    def _delay(self, late: bool) -> None:
        ends = self._link.ends
        self.document.edit_network("Change delay", lambda n: edits.set_delayed(n, ends, late))

    def _show_numbers(self) -> None:
        WeightTable(self.window(), self.document, self._link.target, self._link.ends).show()


class GroupPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.title = Label("title")
        self.arrange(self.title)

    def present(self) -> str:
        layers, links = self.document.selection.layers, self.document.selection.links
        self.title.setText(f"{counted(len(layers), 'layer')} and {counted(len(links), 'link')}")
        return "Drag them, copy them or delete them."
