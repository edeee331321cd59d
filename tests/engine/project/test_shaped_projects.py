from dataclasses import replace

import numpy as np
import pytest

from neuroloom.engine import load
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.pictures import picture_table
from neuroloom.engine.data.splits import Part, folds
from neuroloom.engine.data.table import Column
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.ops.activations import Relu
from neuroloom.engine.project.edits import kept_for, with_network
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.proposal import assemble, hidden_layers
from neuroloom.engine.project.subjects.pictures import picture_recipe, propose_for_pictures
from neuroloom.engine.project.tables import column_of


def noise(count, side=4):
    return np.random.default_rng(0).integers(0, 128, (count, 1, side, side), np.uint8)


def pictures(pixels, restoring=False, parts=None):
    classes = Column("class", "category", np.arange(len(pixels)) % 2.0, ("a", "b"))
    table = picture_table(pixels, classes, parts)
    return Dataset.of(Origin("noise"), table, picture_recipe(table, restoring))


def test_the_mean_picture_scores_nothing():
    pixels = noise(40)
    pixels[:, :, 1] += 127
    project = assemble(
        data := pictures(pixels, True), [Flatten()], load("example:iris").project.settings
    )
    rows, run = data.rows(Part.VALIDATION), project.fresh_run()
    mean = pixels[rows].mean(0).ravel() / 255
    weights = {name: np.zeros_like(each) for name, each in run.weights.items()}
    weights[project.network.output.bias] += np.log(mean / (1 - mean))
    run = replace(run, weights=weights)
    assert Model(project, run).scores()["validation"]["r2"] == pytest.approx(0, abs=1e-5)
    assert list(project.measures(run).values())[-1] == pytest.approx(0, abs=1e-5)


def test_folds_keep_identical_pictures_together_and_judge_each_once():
    # The last five are held out by the source, so that their earlier copies are unused.
    pixels, parts = np.tile(noise(20), (3, 1, 1, 1)), np.repeat([0, 1], [55, 5])
    data = pictures(pixels, parts=parts)
    usable = np.flatnonzero(data.parts <= Part.VALIDATION)
    found = folds(data.table, data.recipe, data.originals, usable, 3)
    assert not any(set(known % 20) & set(judged % 20) for known, judged in found)
    assert sorted(np.concatenate([judged for _, judged in found])) == list(usable)


def test_a_network_is_not_kept_for_pictures_that_it_cannot_take():
    project = propose_for_pictures(pictures(noise(20, 32)))
    assert kept_for(project, pictures(noise(20, 16)))
    assert not kept_for(project, pictures(noise(20, 2)))


@pytest.mark.parametrize(
    ("name", "words", "remedy"),
    [("sunspots", "last of the 12", "Insert Flatten"), ("text", "one character", "Insert a GRU")],
)
def test_a_network_without_memory_is_told_and_mended(name, words, remedy):
    example = load(f"example:{name}").project
    project = assemble(example.data, hidden_layers([8], Relu()), example.settings)
    (problem,) = project.problems
    assert words in problem.text and not problem.blocks and problem.remedy[0] == remedy
    assert not example.problems and not with_network(project, problem.remedy[1]).problems


def test_a_unit_that_is_no_column_goes_by_its_key():
    project = load("example:gan-ring").project
    noise = project.network.generator.input
    assert column_of(project, Neuron(noise.id, noise.units[-1])) == noise.units[-1]
