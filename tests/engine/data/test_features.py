import numpy as np
import pytest

from neuroloom.engine.data.features import positions
from neuroloom.engine.data.readers import ReadOptions, read_cells
from neuroloom.engine.data.table import Column


@pytest.mark.parametrize(
    ("known", "new", "same"),
    [
        ("yes", "Yes.", True),
        ("Café", "Cafe\u0301", True),
        ("it's", "it\u2019s", True),
        ("01", "1.0", True),
        ("+1", "1", True),
        ("inf", "infinity", False),
        ("1_0", "10", False),
        ("12E3", "12000", False),
        ("12345678901234567890", "12345678901234567891", False),
    ],
)
def test_labels_match_just_where_the_readers_merge_them(known, new, same):
    options = ReadOptions(header=True, types={"v": "category"})
    read = read_cells([["v"], [known], [new]], options).table["v"]
    found = positions(Column("v", "category", np.zeros(1), (new,)), (known,))
    assert (len(read.labels) == 1) == (found[0] == 0) == same
