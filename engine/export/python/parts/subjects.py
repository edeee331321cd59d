"""Inputs that are no plain table: pictures, sequences, a series and a text."""
# mypy: ignore-errors
# ruff: noqa: F821

import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def in_pieces(forward, inputs):
    """So that the memory needed does not grow with the rows."""
    pieces = np.array_split(inputs, len(inputs) // 128 + 1)
    return np.concatenate([forward(piece) for piece in pieces])


def as_pictures(rows):
    """(pictures, channels, height, width), from one picture or several. White is 255, or 1."""
    pixels, (channels, height, width) = np.asarray(rows, float), PICTURE
    if not ((pixels >= 0) & (pixels <= 255)).all():
        raise ValueError("Pixels must run from 0 to 255, or from 0 to 1.")
    pixels = np.rint(np.minimum(pixels, 1) * 255 if pixels.max(initial=0) < 2 else pixels)
    shapes = pixels.shape, pixels.shape[1:]
    channels_last = [(height, width, channels), (height * width * channels,)]
    if any(shape in channels_last or (1, *shape) == PICTURE for shape in shapes):
        return np.moveaxis(pixels.reshape(-1, height, width, channels), -1, 1)
    if PICTURE not in shapes:
        raise ValueError(f"Pictures need the shape {channels_last[0]}, not {pixels.shape}.")
    return pixels.reshape(-1, *PICTURE)


def for_viewing(pictures):
    """With the colours last, and without that axis if they are grey."""
    return pictures[:, 0] if pictures.shape[1] == 1 else np.moveaxis(pictures, 1, -1)


def as_sequences(rows):
    """Columns of (rows, STEPS). An array is (rows, STEPS, columns); one column needs no axis."""
    if len(COLUMNS) == 1 and np.shape(rows)[-1:] == (STEPS,) and np.ndim(rows) < 3:
        named = hasattr(rows, "keys") or hasattr(rows[0], "keys")
        rows = rows if named else {COLUMNS[0]: rows}
    table = {name: np.atleast_2d(cells) for name, cells in by_name(rows).items()}
    if odd := [name for name, cells in table.items() if cells.shape[1:] != (STEPS,)]:
        raise ValueError(f"{odd[0]!r} needs the shape (rows, {STEPS}), not {table[odd[0]].shape}.")
    return table


def labels_in(table, name, missing=None):
    """A column of labels, with NaN for those that are missing."""
    marks = converted(table, name, lambda x: label_key(str(x)) not in (missing or MISSING))
    return np.where(marks == 1, table[name].astype(str).astype(object), np.nan)


def windows(table, steps):
    """The STEPS values before each row, and last those before the value that comes next.

    A window repeats the value before a missing one.
    """
    order, found = np.argsort(steps), {}
    known = {
        name: [isinstance(x, str) or not np.isnan(x) for x in table[name][order]] for name in table
    }
    if sum(known[COLUMNS[0]]) < STEPS:
        raise ValueError(f"A forecast needs at least {STEPS} values of {COLUMNS[0]!r}.")
    wanted = np.append(steps, steps[order][known[COLUMNS[0]]][-1] + 1)
    for name, cells in table.items():
        rows = order[known[name]]
        latest = np.searchsorted(steps[rows], range(-STEPS, wanted.max()), "right")
        found[name] = sliding_window_view(np.append([None], cells[rows])[latest], STEPS)[wanted]
    return found


def steps_of(series, name, read):
    """For each row its step in time, with room for gaps. Without the column, the rows' order."""
    named = series[0] if isinstance(series, list | tuple) and series else series
    if not hasattr(named, "keys") or matching(name, named.keys()) is None:
        return np.arange(len(by_name(series)[COLUMNS[0]]))
    times, places = np.unique(read(by_name(series, [name]), name), return_inverse=True)
    if len(times) < len(places) or np.isnan(times).any():
        raise ValueError(f"{name!r} needs a time of its own in every row.")
    if len(times) < 2:
        return places
    apart = np.diff(counted(times) if read.__name__ == "dates" else times)
    apart = apart / np.quantile(apart, 0.5, method="lower")
    hops = np.maximum(np.rint(apart), 1).astype(int)
    uneven = (np.abs(apart - hops) > LEEWAY).any() or hops.sum() > 2 * len(hops)
    return places if uneven else np.append(0, hops.cumsum())[places]


def counted(times):
    """Months differ in length, and a series of working days does not miss its weekends."""
    days = np.floor(times).astype(int).astype("M8[D]")
    months, apart = days.astype("M8[M]"), np.diff(days).astype(int)
    if np.diff(months.astype(int)).all() and np.ptp((days - months).astype(int)) <= 5:
        return months.astype(int)
    working = apart.all() and np.median(apart) == 1 and np.is_busday(days).all()
    return np.busday_count(days[0], days) if working else times


def context(text):
    """The characters that the model knows, as labels. An empty text follows a line's end."""
    seen = [label for label in map(label_of, cleaned(text)) if label in ALPHABET]
    return seen or [next((x for x in map(label_of, "\n ") if x in ALPHABET), ALPHABET[0])]


def next_chances(seen):
    # No output depends on a later step, so it does not matter what stands there.
    seen = seen[-STEPS:]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The model may write a character that is rare.
        (found,) = estimates([seen + seen[-1:] * (STEPS - len(seen))]).values()
    return found[0, len(seen) - 1]
