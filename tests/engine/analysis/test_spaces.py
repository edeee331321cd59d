import numpy as np
import pytest
from support.training import trained

from neuroloom.engine.analysis.camera import Camera, far_to_near
from neuroloom.engine.analysis.maps import Mapper
from neuroloom.engine.analysis.plane import Viewpoint
from neuroloom.engine.analysis.regions import surface
from neuroloom.engine.analysis.spaces import coincident, places, spaces_of
from neuroloom.engine.project.by_hand import gate
from neuroloom.engine.project.examples import example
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
