"""Edits of a handmade table, and with it of the network's two ends. All keep the weights."""

from msgspec.structs import replace

from ..basics import listed
from ..data import cells, handmade, logic
from ..data.dataset import Dataset
from ..layers.dense import Dense
from ..network.edits import disconnect, with_link
from ..network.layout import last_input_in_line
from ..network.links import Neuron
from ..ops.activations import Activation, Step
from .by_hand import one_neuron
from .edits import with_data, with_network
from .project import Project

TRUTH_TABLE, TYPED_TABLE = "Truth table", "Typed table"


def blank_sheet() -> Project:
    """Two inputs and a threshold unit, with no wire yet."""
    project = one_neuron(handmade.truth_table(TRUTH_TABLE, [0, 0, 0, 0]))
    network = project.network
    return with_network(project, disconnect(network, [link.ends for link in network.links]))


def with_table(project: Project, data: Dataset) -> Project:
    """A table that is named after its function is renamed as that changes."""
    if data is project.data:
        return project
    if data.origin.title in (TRUTH_TABLE, TYPED_TABLE, *logic.GATES):
        title = TYPED_TABLE
        if logic.is_truth_table(data.table, data.recipe):
            title = logic.gate_of(data.table, data.recipe) or TRUTH_TABLE
        data = data.with_origin(replace(data.origin, title=title))
    return with_data(project, data)


def add_input(project: Project, wired: bool = False) -> Project:
    """A new last input. Only if `wired` does it join the links that take all inputs."""
    handmade.require_handmade(project.data)
    project = with_table(project, handmade.with_input(project.data))
    network = project.network
    key = network.input.units[-1]
    for link in [] if wired else network.leaving(network.input.id):
        present = link.present
        for target in network.layer(link.target).units:
            present = present.with_wire((key, target), False)
        network = with_link(network, replace(link, present=present))
    return with_network(project, last_input_in_line(network))


def remove_input(project: Project, key: str) -> Project:
    """Removes the column that this input unit reads; for a category, with all its units."""
    handmade.require_handmade(project.data)
    name = column_of(project, Neuron(project.network.input.id, key))
    return with_table(project, handmade.without_input(project.data, name))


def rename_column(project: Project, neuron: Neuron, name: str) -> Project:
    """Renames the column behind an input or an output unit."""
    handmade.require_handmade(project.data)
    old = column_of(project, neuron)
    # The unit of a category or a class is called “y = 1”, and may come back as “z = 1”.
    name = name.removesuffix(neuron.key.removeprefix(old))
    data = handmade.renamed(project.data, old, name)
    return project if data is project.data else with_data(project, data)


def column_of(project: Project, neuron: Neuron) -> str:
    """The name of the column behind an input or an output unit."""
    position = project.network.position_of(neuron)
    if neuron.layer == project.network.input.id:
        return project.data.preparation.features[position].column
    spans = zip(project.readout.targets, project.readout.spans, strict=True)
    # A pixel, or a generator's unit, is no column.
    return next((target.column for target, span in spans if position < span.stop), neuron.key)


def lost_inputs(before: Project, after: Project) -> str:
    """A sentence about the inputs that an edit took; empty if it took none."""
    gone = [key for key in before.network.input.units if key not in after.network.input.units]
    if len(gone) == 1:
        return f"The input {listed(gone)} was removed, with its wires."
    return f"The inputs {listed(gone)} were removed, with their wires." if gone else ""


def has_truth_table(project: Project) -> bool:
    data = project.data
    return data.origin.handmade and logic.is_truth_table(data.table, data.recipe)


def with_input_count(project: Project, count: int) -> Project:
    """For a truth table. A gate stays that gate if it can; new inputs are wired."""
    gate = logic.gate_of(project.data.table, project.data.recipe)
    while project.network.input.size < count:
        project = add_input(project, wired=True)
    while project.network.input.size > count:
        project = remove_input(project, project.network.input.units[-1])
    if gate and logic.GATES[gate].inputs_near(count) == count:
        return with_table(project, cells.with_gate(project.data, gate))
    return project


def with_gate(project: Project, gate: str) -> Project:
    """A truth table keeps its network. Other data gives way to one, with an untrained neuron."""
    project = project if has_truth_table(project) else one_neuron(blank_sheet().data)
    project = with_input_count(project, logic.GATES[gate].inputs_near(project.network.input.size))
    return with_table(project, cells.with_gate(project.data, gate))


def with_signed_cells(project: Project, signed: bool) -> Project:
    """A truth table, and with it every threshold unit, says −1 for false, or else 0."""

    def recoded(unit: Activation) -> Activation:
        return (
            replace(unit, outputs="-1/+1" if signed else "0/1") if isinstance(unit, Step) else unit
        )

    project = with_table(project, cells.with_false_as(project.data, -1.0 if signed else 0.0))
    network = project.network
    layers = (x.with_activations(recoded) if isinstance(x, Dense) else x for x in network.layers)
    return with_network(project, replace(network, layers=tuple(layers)))
