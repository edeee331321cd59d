"""Files that a release wrote must open in every later one. They are never written again."""

from pathlib import Path

import numpy as np
import pytest

from neuroloom.engine import load

FILES = sorted((Path(__file__).parent / "saved").glob("*.nloom"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_opens_whole_predicts_the_same_and_trains_on(path):
    model = load(path)
    table = model.project.data.table
    assert (table.rows, len(model.run.history)) == (60, 21)
    np.testing.assert_allclose(model.outputs(table)[0], np.loadtxt(path.with_suffix(".txt")), 1e-9)
    assert model.trained().run.epoch == 40
