"""Penalties on large weights. They steer training, but are not part of the loss that is shown."""

from typing import Annotated, TypeAlias

from ..kinds import Kind, changed, setting

Strength = Annotated[
    float, setting("Strength", "How much large weights cost.", ladder=True, ge=0, le=100)
]


class BasePenalty(Kind, frozen=True):
    @property
    def formula(self) -> str:
        terms = zip(self.strengths, ("Σ |w|", "½ Σ w²"), strict=True)
        return " + ".join(f"{strength:g} · {term}" for strength, term in terms if strength)

    @property
    def strengths(self) -> tuple[float, float]:
        """The factors of Σ |w| and of ½ Σ w²."""
        return 0, 0


class NoPenalty(BasePenalty, frozen=True, tag="none"):
    """Weights may grow freely."""

    title = "None"


class L1(BasePenalty, frozen=True):
    """Adds strength · Σ |w|, which sets weights of little use to exactly 0."""

    title = "L1"
    strength: Strength = 0.001

    @property
    def strengths(self) -> tuple[float, float]:
        return self.strength, 0


class L2(BasePenalty, frozen=True):
    """Adds strength · ½ Σ w², which keeps all weights small and boundaries smooth."""

    title = "L2"
    strength: Strength = 0.001

    @property
    def strengths(self) -> tuple[float, float]:
        return 0, self.strength


class ElasticNet(BasePenalty, frozen=True):
    """A mix of L1 and L2."""

    title = "Elastic net"
    strength: Strength = 0.001
    l1_share: Annotated[
        float, setting("Share of L1", "0 is all L2, and 1 is all L1.", ge=0, le=1)
    ] = 0.5

    @property
    def strengths(self) -> tuple[float, float]:
        return self.strength * self.l1_share, self.strength * (1 - self.l1_share)


Penalty: TypeAlias = NoPenalty | L1 | L2 | ElasticNet


def penalty_of(l1: float, l2: float) -> Penalty:
    """The one with these `strengths`."""
    if l1 and l2:
        return changed(ElasticNet(), strength=l1 + l2, l1_share=l1 / (l1 + l2))
    if l1 or l2:
        return changed(L1(), strength=l1) if l1 else changed(L2(), strength=l2)
    return NoPenalty()
