"""Times a search beside scikit-learn's RandomizedSearchCV, or scores what a search gains.

    python benchmarks/search.py speed [FILE:TARGET]
    python benchmarks/search.py gain [--minutes 1] [--splits 3] [FILE:TARGET ...]

`speed` gives both the same trials, training rows, validation rows and epochs, and all cores. Each
time includes starting the workers and having the winner ready. Neuroloom keeps the winner's
weights, so scikit-learn's refit is turned off, to its advantage; it also gets float32 rows that are
already scaled. It runs once; Neuroloom's short time is the median of three. The table, such as
spambase, is for the case of mixed architectures.

`gain` hides a quarter of each table, and scores the proposed network and the one that "Find me a
good network" gives on those rows. Without arguments it takes the tables that ship with Neuroloom.
"""

import argparse
import time
import warnings
from operator import itemgetter
from pathlib import Path

import numpy as np

from neuroloom import resources
from neuroloom.engine import Model
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.readers import read_table
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.splits import Part, has_target
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.network.edits import configure
from neuroloom.engine.ops.activations import Relu, Softmax
from neuroloom.engine.project.edits import with_network
from neuroloom.engine.project.examples import BUNDLED
from neuroloom.engine.project.proposal import assemble, hidden_layers, propose, propose_recipe
from neuroloom.engine.search.search import Plan, Search, good_plan
from neuroloom.engine.search.space import Space
from neuroloom.engine.training.optimisers import Adam, Sgd
from neuroloom.engine.training.settings import Settings

ROUNDS = 3


def read(argument):
    file, target = argument.rsplit(":", 1)
    table = read_table(Path(file)).table
    return Path(file).stem, table, propose_recipe(table, [target])


def small_case():
    points = np.random.default_rng(0).uniform(-1, 1, (2, 500))
    inside = (np.hypot(*points) < 0.8).astype(np.float64)
    table = Table(tuple(map(Column, "xyc", ["number"] * 3, [*points, inside])))
    data = Dataset.of(Origin(""), table, Recipe(("x", "y"), ("c",), "classification"))
    project = assemble(data, hidden_layers([8, 8], Relu()), Settings(0.03, Sgd(), 10, epochs=100))
    network = configure(project.network, project.network.output.id, activation=Softmax())
    space = Space.of(learning_rate="0.001..0.3", l2="0.00001..0.01")
    return "2-8-8-2, batch 10", with_network(project, network), Plan(space, "random", 64)


def mixed_case(argument):
    name, table, recipe = read(argument)
    settings = Settings(0.001, Adam(), 32, epochs=30)
    project = assemble(Dataset.of(Origin(""), table, recipe), hidden_layers([8], Relu()), settings)
    space = Space.of(
        hidden="16/32/64/100/32,16/64,32/64,64/128,64",
        activation="relu/tanh",
        learning_rate="0.0003..0.01",
        l2="0.00001..0.01",
    )
    return f"{name}, mixed layers, batch 32", project, Plan(space, "random", 32)


def neuroloom(project, plan):
    began = time.perf_counter()
    search = Search(project, plan)
    search.run()
    search.model(search.best)
    assert all(trial.epochs == project.settings.epochs for trial in search.trials)
    return time.perf_counter() - began, search.best.score, search.trials


def scikit_learn(project, trials):
    from joblib.externals.loky import get_reusable_executor
    from sklearn.model_selection import PredefinedSplit, RandomizedSearchCV
    from sklearn.neural_network import MLPClassifier

    data, settings = project.data, project.settings
    rows = np.flatnonzero(data.parts <= Part.VALIDATION)
    table = data.table.take(rows)
    inputs = np.ascontiguousarray(data.preparation.inputs(table, np.float32)[:, :-1])
    sizes = tuple(layer.size for layer in project.network.hidden)
    candidates = [
        {
            "hidden_layer_sizes": [trial.choice.get("hidden", sizes)],
            "activation": [trial.choice.get("activation", "relu")],
            "learning_rate_init": [trial.choice["learning-rate"]],
            "alpha": [trial.choice["l2"] * settings.batch_size],  # It divides by the batch size.
        }
        for trial in trials
    ]
    network = MLPClassifier(
        solver=settings.optimiser.key(),
        batch_size=settings.batch_size,
        momentum=0,
        nesterovs_momentum=False,
        max_iter=settings.epochs,
        n_iter_no_change=settings.epochs,
        random_state=0,
    )
    split = PredefinedSplit(np.where(data.parts[rows] == Part.TRAIN, -1, 0))
    search = RandomizedSearchCV(
        network, candidates, n_iter=len(trials), cv=split, n_jobs=-1, refit=False, random_state=0
    )
    began = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        search.fit(inputs, project.readout.truth(table)[0])
    seconds = time.perf_counter() - began
    get_reusable_executor().shutdown()
    return seconds, search.best_score_


def speed(tables):
    heading = "Case | Trials | Rows | Epochs | Neuroloom | scikit-learn | Ratio | Best accuracies"
    print(f"| {heading} |\n" + "|---" * 8 + "|")
    for title, project, plan in (small_case(), *map(mixed_case, tables)):
        rounds = sorted((neuroloom(project, plan) for _ in range(ROUNDS)), key=itemgetter(0))
        ours, score, trials = rounds[ROUNDS // 2]
        theirs, their_score = scikit_learn(project, trials)
        sizes = f"{len(trials)} | {project.data.count(Part.TRAIN):,} | {project.settings.epochs}"
        times = f"{ours:.2f} s | {theirs:.1f} s | {theirs / ours:.1f}×"
        print(f"| {title} | {sizes} | {times} | {score:.3f}, {their_score:.3f} |", flush=True)


def gains(table, recipe, minutes, splits):
    """For each split: both scores on the hidden rows, the trials, and whether the design stayed."""
    for seed in range(splits):
        rows = np.random.default_rng(seed // 4).permutation(
            np.flatnonzero(has_target(table, recipe))
        )
        hidden = np.sort(rows[seed % 4 :: 4])
        known = table.take(np.setdiff1d(rows, hidden))
        own = propose_recipe(known, recipe.targets, recipe.task)
        project = propose(Dataset.of(Origin(""), known, own))
        search = Search(project, good_plan(project, minutes))
        search.run()
        models = Model(project, project.fresh_run()).trained(), search.model(search.best)
        scores = (model.score(table.take(hidden))[project.readout.score_name] for model in models)
        yield *scores, len(search.trials), not search.best.choice


def gain(tables, minutes, splits):
    shipped = [f"{resources.FOLDER / 'data' / b.file}:{b.target}" for b in BUNDLED.values()]
    heading = "Table | Rows | Score | Proposed | Searched | Gain | In each split | Trials | Kept"
    print(f"| {heading} |\n" + "|---" * 9 + "|")
    for name, table, recipe in map(read, tables or shipped):
        before, after, trials, kept = np.transpose(list(gains(table, recipe, minutes, splits)))
        cells = [
            f"{name} | {table.rows:,} | {'accuracy' if recipe.task == 'classification' else 'R²'}",
            f"{before.mean():.3f} | {after.mean():.3f} | {(after - before).mean():+.3f}",
            ", ".join(f"{each:+.3f}" for each in after - before),
            f"{trials.mean():.0f} | {kept.sum():.0f} of {splits}",
        ]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mode", choices=["speed", "gain"])
    parser.add_argument("tables", nargs="*", metavar="FILE:TARGET")
    parser.add_argument("--minutes", type=float, default=1.0)
    parser.add_argument("--splits", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    if arguments.mode == "speed":
        speed(arguments.tables)
    else:
        gain(arguments.tables, arguments.minutes, arguments.splits)
