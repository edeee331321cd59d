"""Times training beside scikit-learn and PyTorch on the CPU, in one run.

    python benchmarks/training.py

All train the same ReLU network on the same float32 rows, shuffled each epoch, and keep a loss
curve. Each time includes building the model. The contenders take turns, and each is given its
best round; the peers also get their best number of threads, and PyTorch its fused optimiser.
"""

import time
import warnings
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.network.edits import configure
from neuroloom.engine.ops.activations import Relu, Softmax
from neuroloom.engine.project.edits import with_network
from neuroloom.engine.project.proposal import assemble, hidden_layers
from neuroloom.engine.training.optimisers import Adam, Sgd
from neuroloom.engine.training.settings import Settings

ROUNDS = 5
RATES = {"sgd": 0.03, "adam": 0.001}


@dataclass(frozen=True)
class Case:
    sizes: tuple[int, ...]
    batch: int
    optimiser: str
    rows: int
    epochs: int

    def data(self):
        """Random rows, labelled by a random linear rule so that there is something to learn."""
        random = np.random.default_rng(0)
        inputs = random.standard_normal((self.rows, self.sizes[0]), np.float32)
        return inputs, (inputs @ random.standard_normal((self.sizes[0], self.sizes[-1]))).argmax(1)


CASES = (
    Case((2, 8, 8, 2), 10, "sgd", 1000, 40),
    Case((57, 64, 32, 2), 32, "adam", 4600, 15),
    Case((784, 5, 10), 128, "adam", 60_000, 3),
    Case((784, 128, 10), 128, "adam", 60_000, 2),
)


def project_for(case, inputs, labels):
    columns = [Column(f"x{i}", "number", x.astype(np.float64)) for i, x in enumerate(inputs.T)]
    table = Table((*columns, Column("y", "number", labels.astype(np.float64))))
    recipe = Recipe(table.names[:-1], ("y",), "classification", scaling="none", validation=0)
    optimiser = Sgd() if case.optimiser == "sgd" else Adam()
    settings = Settings(RATES[case.optimiser], optimiser, case.batch)
    hidden = hidden_layers(case.sizes[1:-1], Relu())
    project = assemble(Dataset.of(Origin(""), table, recipe), hidden, settings)
    network = configure(project.network, project.network.output.id, activation=Softmax())
    project = with_network(project, network)
    project.task()  # The peers, too, get their rows ready made.
    return project


def neuroloom(case, project):
    trainer = project.trainer(project.fresh_run())
    trainer.advance(case.epochs * trainer.batches_an_epoch)
    return trainer.snapshot().history["train_loss"][-1]


def scikit_learn(case, inputs, labels):
    model = MLPClassifier(
        case.sizes[1:-1],
        solver=case.optimiser,
        alpha=0,
        batch_size=case.batch,
        learning_rate_init=RATES[case.optimiser],
        momentum=0,
        nesterovs_momentum=False,
        max_iter=case.epochs,
        n_iter_no_change=case.epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        return model.fit(inputs, labels).loss_curve_[-1]


def pytorch(case, inputs, labels):
    inputs, labels = torch.from_numpy(inputs), torch.from_numpy(labels)
    pairs = [(torch.nn.Linear(*ends), torch.nn.ReLU(True)) for ends in pairwise(case.sizes)]
    model = torch.nn.Sequential(*[module for pair in pairs for module in pair][:-1])
    kind = torch.optim.SGD if case.optimiser == "sgd" else torch.optim.Adam
    optimiser = kind(model.parameters(), RATES[case.optimiser], fused=True)
    for _ in range(case.epochs):
        total = 0.0
        for rows in torch.randperm(len(inputs)).split(case.batch):
            optimiser.zero_grad()
            outputs = model(inputs.index_select(0, rows))
            loss = torch.nn.functional.cross_entropy(outputs, labels.index_select(0, rows))
            loss.backward()
            optimiser.step()
            total += loss.item() * len(rows)
    return total / len(inputs)


def timed(train, threads):
    time.sleep(0.2)  # Lets the threads of the last contender stop spinning.
    with threadpool_limits(threads):
        torch.set_num_threads(threads or 1)
        began = time.perf_counter()
        loss = train()
        return time.perf_counter() - began, loss


def main():
    cores = sorted({1, torch.get_num_threads()})
    heading = (
        "Network, batch, optimiser | Neuroloom | scikit-learn | PyTorch | Ratio | Final losses"
    )
    print(f"Milliseconds an epoch.\n\n| {heading} |\n" + "|---" * 6 + "|")
    for case in CASES:
        data = case.data()
        contenders = (
            (partial(neuroloom, case, project_for(case, *data)), [None]),
            (partial(scikit_learn, case, *data), cores),
            (partial(pytorch, case, *data), cores),
        )
        rounds = [
            [min(timed(train, threads) for threads in choices) for train, choices in contenders]
            for _ in range(ROUNDS)
        ]
        seconds, losses = zip(*map(min, zip(*rounds, strict=True)), strict=True)
        cells = [
            f"{'-'.join(map(str, case.sizes))}, {case.batch}, {case.optimiser}",
            *(f"{1000 * each / case.epochs:.3g}" for each in seconds),
            f"{min(seconds[1:]) / seconds[0]:.1f}×",
            ", ".join(f"{loss:.2f}" for loss in losses),
        ]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
