import pytest

from neuroloom.engine.layers.dense import Dense
from neuroloom.engine.network import edits
from neuroloom.engine.network.habits import usual_neuron
from neuroloom.engine.ops.activations import Linear, Relu, Sigmoid, Softmax, Step, Tanh


@pytest.mark.parametrize(
    ("last", "usual"), [(Step(">"), Step(">")), (Softmax(), Tanh()), (Linear(), Tanh())]
)
def test_the_first_neuron_is_like_the_output_if_that_makes_sense(last, usual):
    neuron = usual_neuron(edits.chain(["a"], [], ["y", "z"], last))
    assert (neuron.size, neuron.activation, neuron.biased) == (1, usual, True)


def test_a_later_neuron_is_like_most_hidden_units():
    many = Dense(units=edits.numbered(3), activation=Relu(), biased=False)
    neuron = usual_neuron(edits.chain(["a"], [Dense(units=("1",)), many], ["y"], Sigmoid()))
    assert (neuron.activation, neuron.biased) == (Relu(), False)
