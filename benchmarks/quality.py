"""Scores Neuroloom's defaults beside scikit-learn's default MLP pipeline, on identical folds.

    python benchmarks/quality.py [FILE:TARGET ...]

Without arguments it takes the tables that ship with Neuroloom.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from neuroloom import resources
from neuroloom.engine import Model
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.readers import read_table
from neuroloom.engine.project.examples import BUNDLED
from neuroloom.engine.project.proposal import propose, propose_recipe

FOLD_SEEDS = range(5)


def folds(rows):
    for seed in FOLD_SEEDS:
        yield from KFold(5, shuffle=True, random_state=seed).split(np.arange(rows))


def ours(table, recipe, known, new):
    """Sees the known rows alone, and must hold out its own validation and test rows from them."""
    part = table.take(known)
    data = Dataset.of(Origin(""), part, propose_recipe(part, recipe.targets, recipe.task))
    project = propose(data)
    model = Model(project, project.fresh_run()).trained()
    return model.score(table.take(new))[project.readout.score_name]


def theirs(table, recipe, known, new):
    inputs = pd.DataFrame({name: table[name].values for name in recipe.inputs})
    numbers = [name for name in recipe.inputs if table[name].type == "number"]
    preparation = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    if recipe.task == "classification":
        network, score = MLPClassifier(random_state=0), accuracy_score
    else:
        network = TransformedTargetRegressor(
            MLPRegressor(random_state=0), transformer=StandardScaler()
        )
        score = r2_score
    target = table[recipe.targets[0]].values
    with warnings.catch_warnings(action="ignore"):
        pipeline = make_pipeline(preparation, network).fit(inputs.iloc[known], target[known])
    return score(target[new], pipeline.predict(inputs.iloc[new]))


def main(arguments):
    shipped = [f"{resources.FOLDER / 'data' / b.file}:{b.target}" for b in BUNDLED.values()]
    print("| Table | Rows | Score | Neuroloom | scikit-learn | Difference |\n" + "|---" * 6 + "|")
    for argument in arguments or shipped:
        file, target = argument.rsplit(":", 1)
        table = read_table(Path(file)).table
        recipe = propose_recipe(table, [target])
        mine, peer = (
            np.mean([contender(table, recipe, *fold) for fold in folds(table.rows)])
            for contender in (ours, theirs)
        )
        name = "accuracy" if recipe.task == "classification" else "R²"
        figures = f"{mine:.3f} | {peer:.3f} | {mine - peer:+.3f}"
        print(f"| {Path(file).stem} | {table.rows:,} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
