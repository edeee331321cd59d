"""How a network is trained."""

from typing import Annotated, Literal, TypeAlias

from ..kinds import Value, setting
from ..network.weights import Glorot, Initialiser
from .agent.rules import Exploration
from .contest.rules import Rivalry
from .losses import CrossEntropy, Loss
from .optimisers import Adam, AdamW, Momentum, Nesterov, Rmsprop, Sgd
from .penalties import NoPenalty, Penalty
from .rules import Delta, Hebb, Perceptron
from .schedules import Fixed, Schedule

Optimiser: TypeAlias = (
    Sgd | Momentum | Nesterov | Rmsprop | Adam | AdamW | Perceptron | Delta | Hebb
)

# What a 0 means, where it is no amount.
ZERO_WORDS = {
    "batch_size": "all",
    "epochs": "no limit",
    "patience": "off",
    "clip": "off",
    "minutes": "no limit",
    "goal": "none",
}


class Settings(Value, frozen=True):
    learning_rate: Annotated[
        float, setting("Rate", "The size of each step of learning.", ladder=True, gt=0, le=1000)
    ] = 0.01
    optimiser: Annotated[
        Optimiser, setting("Optimiser", "The rule that turns gradients into steps.")
    ] = Adam()
    batch_size: Annotated[
        int, setting("Batch", "Rows for each step; 0 takes all rows.", ge=0, le=1_000_000_000)
    ] = 10
    penalty: Annotated[
        Penalty, setting("Penalty", "A cost on large weights, against overfitting.")
    ] = NoPenalty()
    loss: Annotated[Loss, setting("Loss", "How wrong an output counts as.")] = CrossEntropy()
    initialiser: Annotated[
        Initialiser, setting("Starting weights", "How weights are drawn before training.")
    ] = Glorot()
    seed: Annotated[
        int, setting("Seed", "Fixes the starting weights and the order of rows.", ge=0, lt=2**32)
    ] = 0
    epochs: Annotated[
        int,
        setting("Epochs", "Training ends after so many passes; 0 sets no limit.", ge=0, le=10**9),
    ] = 0
    patience: Annotated[
        int,
        setting(
            "Patience",
            "Training ends after so many epochs without a better validation loss, and keeps the "
            "best weights; 0 turns that off.",
            ge=0,
            le=10**9,
        ),
    ] = 0
    shuffle: Annotated[bool, setting("Shuffle", "Take rows in a new order each epoch.")] = True
    precision: Annotated[
        Literal["float32", "float64"],
        setting(
            "Precision",
            "float32 is quicker; float64 matches a calculation by hand. Threshold units, learning "
            "rules and typed weights always get float64.",
        ),
    ] = "float32"
    schedule: Annotated[
        Schedule, setting("Rate over time", "How the rate changes from epoch to epoch.")
    ] = Fixed()
    clip: Annotated[
        float,
        setting(
            "Clip gradient",
            "A gradient longer than this is shortened to it; 0 turns that off.",
            ladder=True,
            ge=0,
            le=1e6,
        ),
    ] = 0.0
    minutes: Annotated[
        float, setting("Minutes", "Training ends after so long; 0 sets no limit.", ge=0, le=1e6)
    ] = 0.0
    goal: Annotated[
        float,
        setting(
            "Goal",
            "Training ends when an epoch's training loss is this low; 0 sets no goal.",
            ladder=True,
            ge=0,
            le=1e12,
        ),
    ] = 0.0
    rivalry: Rivalry = Rivalry()  # For a generator and its discriminator.
    exploration: Exploration = Exploration()  # For an agent.

    def rate_in(self, epoch: int) -> float:
        """After so many whole epochs."""
        return self.learning_rate * self.schedule.factor(epoch)

    @property
    def safer_rate(self) -> float:
        """One to try after training has diverged."""
        return float(f"{min(self.learning_rate / 10, 0.01):.1g}")
