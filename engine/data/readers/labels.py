"""Columns of words: categories, whose spellings are merged, and text, which is kept as it is."""

from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...basics import Array, listed
from ..table import Column, ColumnType
from .cells import Arrow, steps
from .words import label_key, natural_order, tidy

MOST_CATEGORIES = 10_000


def read_labels(
    name: str, cells: Arrow, forced: ColumnType | None, missing: Collection[str]
) -> tuple[Column, list[str]]:
    texts, codes = _encoded(cells)
    counts = np.bincount(codes, minlength=len(texts))
    present = ~_among(texts, missing)
    if (forced or _type_of(counts[present])) == "text":
        labels = [text for part in steps(texts.filter(present)) for text in part.tolist()]
        positions = np.where(present, np.cumsum(present) - 1, np.nan)
        return Column(name, "text", positions.take(codes), tuple(labels)), []
    words = texts.filter(present).to_pylist()
    chosen, notes = _usual_spellings(name, words, counts[present].tolist())
    labels = sorted(set(chosen), key=lambda label: (natural_order(label), label))
    position = {label: place for place, label in enumerate(labels)}
    positions = np.full(len(texts), np.nan)
    positions[present] = [position[label] for label in chosen]
    return Column(name, "category", positions.take(codes), tuple(labels)), notes


def read_declared(name: str, cells: Arrow, labels: tuple[str, ...]) -> Column:
    positions = pc.index_in(cells, pa.array(labels, pa.string())).cast(pa.float64())
    return Column(name, "category", np.array(positions), labels)


def _encoded(cells: Arrow) -> tuple[Arrow, Array]:
    """The distinct texts, without spaces around them, and for each cell the place of its own."""
    parts = cells.dictionary_encode().chunks  # These all share one dictionary.
    trimmed = pc.utf8_trim_whitespace(parts[0].dictionary).dictionary_encode()
    codes = np.concatenate([part.indices.to_numpy() for part in parts], dtype=np.intp)
    if len(trimmed.dictionary) < len(trimmed):
        codes = trimmed.indices.to_numpy().take(codes)
    return trimmed.dictionary, codes


def _among(texts: Arrow, words: Collection[str]) -> Array:
    """Which texts are one of these words, in any spelling."""
    # Words for "missing" are short and have no two digits in a row. That spares a look at each ID.
    possible = np.array(pc.match_substring_regex(texts, r"^\d?\D{0,9}\d?\D?$"))
    found = np.zeros(len(texts), bool)
    parts = steps(texts.filter(possible))
    found[possible] = [label_key(text) in words for part in parts for text in part.to_pylist()]
    return found


def _type_of(counts: Array) -> ColumnType:
    # In a short table even true categories repeat little.
    seldom_repeats = len(counts) > min(max(50, 0.5 * counts.sum()), max(20, 0.9 * counts.sum()))
    return "text" if seldom_repeats or len(counts) > MOST_CATEGORIES else "category"


def _usual_spellings(name: str, words: list[str], counts: list[int]) -> tuple[list[str], list[str]]:
    """For each word the way it is most often written, and a note on those that were merged."""
    keys = [label_key(word) for word in words]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, word, count in zip(keys, words, counts, strict=True):
        spellings[key][tidy(word)] += count
    usual = {key: written.most_common(1)[0][0] for key, written in spellings.items()}
    merged = [" = ".join(written) for written in spellings.values() if len(written) > 1]
    notes = [f"In “{name}”, these spellings count as one: {listed(merged)}."] if merged else []
    return [usual[key] for key in keys], notes
