"""What the stepper tells the other views for as long as it is open."""

from dataclasses import dataclass

from .document import Document, Spotlight


@dataclass(frozen=True)
class Stepping(Spotlight):
    row: int | None = None  # The table's row that is in play.
    hides_answers: bool = False


def stepping(document: Document) -> Stepping | None:
    return document.spotlight if isinstance(document.spotlight, Stepping) else None
