"""The Improve menu's entries for the doctor and for pruning."""

from ..parts import Parts
from .action import Action, Menu


def entries(parts: Parts) -> list[Action | Menu | None]:
    return []
