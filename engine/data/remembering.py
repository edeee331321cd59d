"""Answers about a large table, kept for as long as the table and no longer."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")
Details = ParamSpec("Details")


def remembered(
    find: Callable[Concatenate[Subject, Details], Answer],
) -> Callable[Concatenate[Subject, Details], Answer]:
    """The latest answer for each first argument. `lru_cache` would keep closed tables in memory."""
    latest = WeakKeyDictionary[Subject, tuple[object, Answer]]()

    @wraps(find)
    def recall(subject: Subject, /, *details: Details.args, **named: Details.kwargs) -> Answer:
        kept = latest.get(subject)
        if kept is None or kept[0] != (details, named):
            kept = latest[subject] = (details, named), find(subject, *details, **named)
        return kept[1]

    return recall
