"""Labels as the file takes and gives them."""

from collections.abc import Callable, Iterable
from itertools import product
from unicodedata import normalize

import numpy as np

from ...data.characters import character_of, cleaned, label_of
from ...data.features import UNKNOWN, positions
from ...data.preparation import Source
from ...data.readers.words import label_key
from ...data.table import Column
from ..pipeline import Pipeline

CASES: tuple[Callable[[str], str], ...] = (str, str.lower, str.upper, str.title, str.capitalize)
MARGINS = ("{}", " {}", "{} ", " {} ", "{}.", "{}.0")
# What the readers tidy away, and the user's own files may still have.
SWAPS = (*((" ", gap) for gap in ("  ", "\t", "\n", "\r\n", "\xa0")), ("ss", "ß"), ("'", "’"))
MIXED_CASE = ("NaN", "NaT")
LONGEST_NUMBER = 15  # A longer code matches only as it is written.
TYPOGRAPHY = "‘’“”\xa0"


def written(pipeline: Pipeline, labels: Iterable[str]) -> list[str]:
    """A text has the characters themselves, where the canvas says “space” or “new line”."""
    return list(map(character_of, labels) if _is_text(pipeline) else labels)


def spellings(pipeline: Pipeline, source: Source) -> dict[str, float]:
    """The usual ways to write each label and a missing cell, with what Neuroloom makes of them.

    They are listed because the one operator that folds case fails without an English locale.
    """
    labels, blank = source.labels, [""] if _is_text(pipeline) else pipeline.blanks(source)
    if _is_text(pipeline):
        own = "".join(written(pipeline, labels))
        texts = {each: label_of(cleaned(each)) for each in own + own.swapcase() + TYPOGRAPHY}
    else:
        keys, widest = [*map(label_key, labels)], max(map(len, ("007", *labels)))
        widths = range(min(widest, LONGEST_NUMBER) + 1)
        padded = (key.zfill(width) for key in keys if key.isdecimal() for width in widths)
        mixed = (word for word in MIXED_CASE if label_key(word) in blank)
        words = dict.fromkeys((*labels, *keys))
        untidy = [word.replace(old, new) for word in words for old, new in SWAPS if old in word]
        untidy += [normalize("NFD", word) for word in words if not word.isascii()]
        ways = product((*words, *untidy, *padded, *blank, *mixed), CASES, MARGINS)
        texts = {(text := margin.format(case(word))): text for word, case, margin in ways}
    column = Column("", "category", np.arange(len(texts), dtype=float), tuple(texts.values()))
    places = zip(texts, positions(column, labels).tolist(), strict=True)
    known = {text: np.nan for text, label in texts.items() if label_key(label) in blank}
    return known | {text: at for text, at in places if at != UNKNOWN} | {"": np.nan}


def _is_text(pipeline: Pipeline) -> bool:
    return pipeline.model.project.data.subject == "text"
