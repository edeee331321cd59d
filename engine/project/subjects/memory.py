"""Projects that must remember a bit."""

from msgspec.structs import replace

from ...data.synthetic.memory import Recall
from ...layers.dense import Dense
from ...layers.sequences import Lstm, SimpleRecurrent
from ...network import neurons
from ...network.edits import numbered
from ...network.links import Neuron, Place
from ...training.settings import Settings
from ..edits import with_network
from ..project import Group, Project
from ..proposal import assemble


def memory(kind: type[Lstm | SimpleRecurrent] = Lstm) -> Project:
    settings = Settings(0.005, batch_size=32, epochs=40, clip=1)
    return assemble(Recall().dataset(), [kind(units=numbered(6))], settings)


def _one_neuron() -> Project:
    data, settings = Recall(delay=4, rows=200).dataset(), Settings(0.02, batch_size=20, epochs=100)
    project = assemble(data, [Dense(name="m", units=numbered(1))], settings)
    neuron = Neuron(project.network.hidden[0].id, "1")
    network = neurons.draw_wire(project.network, neuron, neuron)
    # From a negative weight it would learn to flip its sign at each step, which is hard to follow.
    network = neurons.typed(network, {Place(neuron, neuron): 0.3})
    return with_network(project, replace(network, numbered=True))


EXAMPLES: Group = {
    "feedback": ("Memory, from a neuron wired to itself", _one_neuron),
    "memory": ("Recalling a bit after 20 steps", memory),
    "memory-simple": ("Recalling a bit, with a simple cell", lambda: memory(SimpleRecurrent)),
}
