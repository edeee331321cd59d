"""The files and the settings that features.py works on.

What the window imports only when first needed is not imported here, so that its cost counts.
"""

from pathlib import Path

import numpy as np

from neuroloom.engine import Model, load
from neuroloom.engine.data.readers import read_table
from neuroloom.engine.network.edits import resize
from neuroloom.engine.network.pruning import Ranking, pruned
from neuroloom.engine.ops.activations import Relu
from neuroloom.engine.project import edits
from neuroloom.engine.project.draft import Draft
from neuroloom.engine.project.proposal import hidden_layers, propose

DATA, PROJECT, RATES = Path("data.csv"), Path("project.nloom"), "0.001/0.003"
SHEETS = {f"predict {kind}": Path(f"predictions.{kind}") for kind in ("csv", "xlsx")}


def write(rows, hidden, epochs, cut):
    """Twenty columns: a date, 12 measurements with gaps, 2 counts, 4 categories and the class."""
    import pandas as pd

    rng = np.random.default_rng(0)
    values = rng.normal(50, 20, (12, rows)).round(3)
    columns = {"day": np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)}
    columns |= {f"m{n}": np.where(rng.random(rows) < 0.01, np.nan, values[n]) for n in range(12)}
    columns |= {f"count{n}": rng.integers(0, 50, rows) for n in range(2)}
    columns |= {f"group{n}": rng.choice(["north", "south", "east"], rows) for n in range(4)}
    columns["class"] = np.where(values[0] * values[1] > 50 * values[2], "yes", "no")
    pd.DataFrame(columns).to_csv(DATA, index=False)
    data = Draft.of(DATA.name, read_table(DATA)).dataset()
    project = edits.with_settings(
        propose(data, hidden_layers(hidden, Relu())), epochs=epochs, patience=0
    )
    if cut:
        ranking = Ranking(project.network, project.fresh_run().weights)
        cuts = ranking.weakest(ranking.count(cut))
        project = edits.with_network(project, pruned(project.network, cuts))
    Model(project, project.fresh_run()).trained().save(PROJECT)


def exports():
    """Each export that can hold the model: its title, format, file, and whether rows go along."""
    from neuroloom.engine.export import FORMATS, obstacle
    from neuroloom.engine.export.pipeline import Pipeline

    pipeline = Pipeline(load(PROJECT))
    for each in (each for each in FORMATS if not obstacle(each, pipeline)):
        for rows in {False, bool(each.rows)}:
            path = Path(f"{each.name}_{rows}{each.suffix}")
            yield f"export {each.name}{' with rows' * rows}", each, path, rows


def widened(network):
    return resize(network, network.hidden[0].id, network.hidden[0].size + 1)


def plan():
    from neuroloom.engine.search.search import Plan
    from neuroloom.engine.search.space import Space

    return Plan(Space.of(learning_rate=RATES), "grid", folds=1, workers=1)
