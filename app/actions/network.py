"""The Network menu."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

from ...engine.kinds import kinds
from ...engine.layers.base import Unit
from ...engine.layers.dense import Dense
from ...engine.network import edits, neurons
from ...engine.network.graph import Network
from ...engine.network.habits import may_delay
from ...engine.network.links import Link, Mask, Place
from ...engine.ops.activations import Activation, Softmax
from ..canvas import by_hand, choices
from ..canvas import commands as drawing
from ..canvas.overlays import NOTATIONS
from ..canvas.presets import GROUPS
from ..controls.picker import Picker
from ..document import Document
from ..matching import Entry
from ..parts import Parts
from .action import Action, Menu

Entries = list[Action | Menu | None]


def menu(parts: Parts) -> Menu:
    return "&Network", [*additions(parts), None, *on_selection(parts), None, *looks(parts)]


def additions(parts: Parts) -> Entries:
    document = parts.document
    layers: Entries = []
    numbers = count()
    for presets in GROUPS.values():
        for preset in presets:
            add = partial(drawing.add_layer, document, preset.layer)
            layers.append(Action(f"add-{next(numbers)}", preset.title, add, help=preset.help))
        layers.append(None)
    return [
        ("Add a &layer", layers[:-1]),
        Action(
            "add-layer",
            "Insert a layer…",
            lambda: _pick(parts, "Which kind of layer?", choices.layers(document)),
            ("L",),
            help="Adds a layer: into the selected link, or after the selected layer",
            on_canvas=True,
        ),
        Action(
            "add-neuron",
            "Add a &neuron",
            partial(by_hand.add_neuron, document),
            ("N",),
            on_canvas=True,
        ),
        Action(
            "add-input",
            "Add an &input",
            partial(by_hand.add_input, document),
            ("I",),
            enabled=lambda: document.project.tabular,
            on_canvas=True,
        ),
    ]


def _pick(parts: Parts, prompt: str, entries: Iterable[Entry]) -> None:
    Picker(parts.window, prompt, list(entries))


def looks(parts: Parts) -> Entries:
    document = parts.document

    def tidy() -> None:
        drawing.tidy(document)
        parts.canvas.fit()

    def in_use(notation: str) -> bool:
        return document.project.network.notation == notation

    notations = [
        Action(
            f"notation-{notation.split()[0]}",
            title,
            partial(by_hand.set_notation, document, notation),
            checked=partial(in_use, notation),
        )
        for notation, title in NOTATIONS.items()
    ]
    return [
        Action(
            "numbers",
            "Show nu&mbers",
            partial(by_hand.toggle_numbers, document),
            checked=lambda: document.project.network.numbered,
        ),
        ("&Draw with", [*notations]),
        Action("tidy", "&Tidy the layout", tidy, ("Ctrl+T",)),
    ]


def on_selection(parts: Parts) -> Entries:
    document = parts.document

    def selected() -> int:
        return len(document.selection.layers)

    def resizable() -> bool:
        return any(document.project.network.layer(id).sized for id in document.selection.layers)

    def shrinkable() -> bool:
        return resizable() and not document.selection.neuron  # It would take another unit.

    grow = partial(drawing.grow, document)
    return [
        Action(
            "type-number",
            "Type the &weight or bias",
            parts.canvas.type_selected,
            enabled=partial(by_hand.selected_number, document),
        ),
        *_freezing(document),
        _delaying(document),
        *_of_the_neuron(document),
        None,
        Action(
            "grow",
            "&Add a unit",
            partial(grow, 1),
            ("+", "="),
            help="Resizes the selected layer: one more neuron",
            enabled=resizable,
        ),
        Action(
            "shrink",
            "&Remove a unit",
            partial(grow, -1),
            ("-",),
            help="Resizes the selected layer: one neuron fewer",
            enabled=shrinkable,
        ),
        Action(
            "activation",
            "Change the activation…",
            lambda: _pick(parts, "Which activation?", choices.activations(document)),
            ("A",),
            help="Of the selected layer or neuron",
            enabled=partial(choices.activated, document),
            on_canvas=True,
        ),
        Action(
            "connect-to",
            "Connect to…",
            lambda: _pick(parts, "Connect it to what?", choices.targets(parts.canvas.drawing)),
            ("C",),
            help="Links the selected layer to another, or draws a wire from the selected neuron",
            enabled=lambda: selected() == 1,
            on_canvas=True,
        ),
        Action(
            "connect",
            "&Connect the selected layers",
            partial(drawing.connect_selected, document),
            ("Ctrl+J",),
            enabled=lambda: selected() == 2,
        ),
        Action(
            "restore",
            "Add the link's missing wir&es",
            partial(drawing.restore_wires, document),
            enabled=partial(drawing.incomplete_links, document),
        ),
    ]


def _switch(
    name: str,
    text: str,
    turn: Callable[[bool], None],
    applies: Callable[[], object],
    is_on: Callable[[], bool],
) -> Action:
    def checked() -> bool:
        return bool(applies()) and is_on()

    return Action(name, text, lambda: turn(not checked()), enabled=applies, checked=checked)


def _freezing(document: Document) -> Entries:
    def number() -> Place:
        place = by_hand.selected_number(document)
        assert place
        return place

    def of_number(name: str, text: str, wired: bool) -> Action:
        return _switch(
            name,
            text,
            lambda frozen: by_hand.freeze_number(document, number(), frozen),
            lambda: by_hand.selected_number(document) and bool(number().source) == wired,
            lambda: by_hand.is_frozen(document.project.network, number()),
        )

    def links() -> list[Link]:
        return [k for k in document.project.network.wired if k.ends in document.selection.links]

    layers = partial(by_hand.freezable_layers, document)
    return [
        of_number("freeze-weight", "&Freeze the weight", wired=True),
        of_number("freeze-bias", "Freeze the &bias", wired=False),
        _switch(
            "freeze-link",
            "Freeze the lin&k",
            partial(by_hand.freeze_links, document),
            links,
            lambda: all(link.frozen == Mask(True) for link in links()),
        ),
        _switch(
            "freeze-layer",
            "Freeze the la&yer",
            partial(by_hand.freeze_layers, document),
            layers,
            lambda: all(layer.frozen for layer in layers()),
        ),
    ]


def _delaying(document: Document) -> Action:
    def links() -> list[Link]:
        network = document.project.network
        chosen = (k for k in network.links if k.ends in document.selection.links)
        return [link for link in chosen if may_delay(network, link)]

    def delayed(network: Network, late: bool) -> Network:
        if wire := document.selection.wire:
            return neurons.delay(network, wire, late)
        for link in links():
            network = edits.set_delayed(network, link.ends, late)
        return network

    def turn(late: bool) -> None:
        document.edit_network("Change delay", partial(delayed, late=late))

    def is_on() -> bool:
        wire = document.selection.wire
        return all(wire.wire in k.delayed if wire else not k.immediate for k in links())

    return _switch("delay", "Delay by one ste&p", turn, links, is_on)


def _of_the_neuron(document: Document) -> Entries:
    configure = partial(by_hand.configure, document)

    def is_neuron() -> bool:
        return bool(document.selection.neuron and by_hand.selected_layers(document))

    def layer() -> Dense:
        return by_hand.selected_layers(document)[0]

    def unit() -> Unit:
        assert document.selection.neuron
        return layer().unit(document.selection.neuron.key)

    def is_free() -> bool:
        return is_neuron() and not layer().indivisible

    def activation(kind: type[Activation]) -> Action:
        def choose(new: bool) -> None:
            usual = layer().activation  # It may have settings, which the neuron then shares.
            if new:
                configure("Set activation", activation=usual if type(usual) is kind else kind())

        def chosen() -> bool:
            return type(unit().activation or layer().activation) is kind

        return _switch(f"activation-{kind.key()}", kind.title, choose, is_free, chosen)

    own = [activation(kind) for kind in kinds(Activation) if kind is not Softmax]
    return [
        _switch(
            "switch-off",
            "Switch the neuron &off",
            lambda off: configure(f"Switch neuron {'off' if off else 'on'}", off=off),
            lambda: is_free() and not layer().follows_data,
            lambda: unit().off,
        ),
        _switch(
            "no-bias",
            "No bia&s",
            lambda none: configure("Remove bias" if none else "Add bias", biased=not none),
            is_neuron,
            lambda: not by_hand.selected_number(document),
        ),
        ("Acti&vation of the neuron", [*own]),
    ]
