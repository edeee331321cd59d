import numpy as np
import pytest
from support.training import trained

from neuroloom.engine.analysis.geometry.camera import Camera, far_to_near
from neuroloom.engine.analysis.geometry.maps import Mapper, renamed
from neuroloom.engine.analysis.geometry.plane import Viewpoint
from neuroloom.engine.analysis.geometry.regions import likeliest, surface
from neuroloom.engine.analysis.geometry.spaces import coincident, places, spaces_of
from neuroloom.engine.data.handmade import truth_table
from neuroloom.engine.layers.dense import Dense
from neuroloom.engine.network import edits, neurons
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.ops.activations import Sigmoid, Step
from neuroloom.engine.project.by_hand import unwritten
from neuroloom.engine.project.edits import with_network, with_typed
from neuroloom.engine.project.examples import example
from neuroloom.engine.project.examples.slides import gate
from neuroloom.engine.project.model import Model


def maps(project, run=None, **viewpoint):
    return Mapper(project, Viewpoint(**viewpoint)).maps((run or project.fresh_run()).weights)


def values(corners, spans):
    low, high = np.array(spans).T
    return low + corners * (high - low)


def test_each_unit_has_its_line_and_the_cells_between_them_are_exact():
    found = maps(example("xor-by-hand"))
    for line, name, weights in zip(found.lines, ["h1", "h2"], [(1, -1), (-1, 1)], strict=True):
        assert values(line.ends, found.plane.spans) @ weights == pytest.approx(1, abs=1e-5)
        assert (line.name, *line.firing) == (name, *map(pytest.approx, weights))
    assert sorted(found.patches.answers[1]) == [0, 1, 1]
    assert len(found.patches.borders) == 2


def test_a_line_is_a_border_only_where_the_answer_changes():
    found = maps(gate("", [0, 0, 0, 1], [(1, 0, 0.5), (0, 1, 0.5)], [(1, 1, 2)]))
    ends = values(np.concatenate(found.patches.borders), found.plane.spans).round(4)
    assert set(map(tuple, ends)) == {(0.5, 0.5), (0.5, 1.6), (1.6, 0.5)}


def test_xor_becomes_separable_in_hidden_space():
    hidden = maps(example("xor-by-hand"), space="hidden").other
    assert hidden.plane.points.T.tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]
    assert coincident(hidden.plane.points, hidden.plane.spans) == [[0, 3], [1], [2]]
    assert values(hidden.lines[0].ends, hidden.plane.spans).sum(1) == pytest.approx(1, abs=1e-5)


def test_one_neuron_among_three_inputs_is_one_flat_wall():
    project = example("plane")
    solid = maps(project, run := trained(project, 300)).other
    (wall,) = solid.faces
    odds = Model(project, run).predict_proba(values(wall, solid.box.spans))
    assert odds == pytest.approx(0.5, abs=1e-4)


def test_a_curved_surface_lies_on_the_border():
    centre = [0.5, 0.45, 0.4]
    inside = 1 / (1 + np.exp(20 * (np.linalg.norm(places((13,) * 3) - centre, axis=1) - 0.3)))
    faces = surface(np.array([1 - inside, inside]).reshape(2, 13, 13, 13))
    assert np.linalg.norm(faces - centre, axis=-1) == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(("turn", "order"), [(0, [1, 2, 0]), (180, [0, 2, 1])])
def test_a_wall_is_painted_between_the_points_on_its_two_sides(turn, order):
    see = Camera(turn, 0).see
    wall = np.array([[0, 0, 0], [1, 1, 0], [1, 1, 1], [0, 0, 1]])
    points = np.array([[0.9, 0.85, 0.5], [0.1, 0.15, 0.5]])  # By depth alone, the other way round.
    assert list(far_to_near(see(points), [see(wall)], flat=True)) == order


def test_spaces_are_offered_only_where_they_apply():
    offered = [spaces_of(example(name)) for name in ("and-gate", "xor-by-hand", "plane", "cpu")]
    assert offered == [("plane",), ("plane", "hidden"), ("cube", "plane"), ("plane",)]


X1, X2, Y, A, B = (
    Neuron(0, "x1"),
    Neuron(0, "x2"),
    Neuron(1, "y = 1"),
    Neuron(2, "1"),
    Neuron(3, "1"),
)


def xor_of_lone_neurons(wires, thresholds):
    project = unwritten(truth_table("XOR", [0, 1, 1, 0]), [], Step())
    network = edits.disconnect(project.network, [(0, 1)])
    for name in "ab"[: len(thresholds) - 1]:
        network = edits.add_layer(network, Dense(name=name, units=("1",), activation=Step()))
    for source, target in wires:
        network = neurons.draw_wire(network, source, target)
    values = {Place(target, source): weight for (source, target), weight in wires.items()}
    values |= {Place(unit): -threshold for unit, threshold in thresholds.items()}
    return with_typed(with_network(project, network), values)


def test_hidden_space_is_that_of_lone_neurons_too_and_follows_their_names():
    wires = {(X1, A): 1, (X2, A): -1, (X1, B): -1, (X2, B): 1, (A, Y): 1, (B, Y): 2}
    project = xor_of_lone_neurons(wires, {A: 1, B: 1, Y: 1})
    found = maps(project, space="hidden")
    plane, (line,) = found.other.plane, found.other.lines
    assert plane.points.T.tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]
    assert values(line.ends, plane.spans) @ (1, 2) == pytest.approx(1, abs=1e-5)
    found = renamed(found, edits.rename(project.network, 2, "left"))
    assert found.other.plane.titles == tuple(line.name for line in found.lines) == ("left", "b")


def test_hidden_space_may_have_inputs_among_its_axes():
    wires = {(X1, A): 1, (X2, A): 1, (A, Y): -2, (X1, Y): 1, (X2, Y): 1}
    solid = maps(xor_of_lone_neurons(wires, {A: 2, Y: 0.5}), space="hidden").other
    assert solid.box.titles == ("x1", "x2", "a")
    assert solid.box.points.T.tolist() == [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]]
    assert values(solid.faces[0], solid.box.spans) @ (1, 1, -2) == pytest.approx(0.5, abs=1e-5)


def test_an_output_of_one_half_is_painted_as_it_is_predicted():
    found = maps(unwritten(truth_table("XOR", [0, 1, 1, 0]), [], Sigmoid()))
    assert likeliest(found.answer)[0].all()


def test_two_category_columns_make_a_grid_on_which_each_row_has_its_own_colour():
    found = maps(example("categories"))
    assert found.plane.labels == (("blue", "yellow", "red"), ("triangle", "square", "circle"))
    painted = [found.answer_at(*point).argmax() for point in found.plane.points.T]
    assert painted == found.plane.answers.tolist()


def test_a_truth_table_of_four_inputs_shows_each_case_in_a_place_of_its_own():
    found = maps(gate("AND", [0] * 15 + [1], [(1, 1, 1, 1, 4)]))
    assert found.plane.labels == (("00", "01", "10", "11"),) * 2
    assert found.plane.points.T.tolist() == [list(divmod(row, 4)) for row in range(16)]
    assert [found.answer_at(*point).argmax() for point in found.plane.points.T] == [0] * 15 + [1]
