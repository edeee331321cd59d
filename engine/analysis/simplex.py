"""Gordan's alternative, decided in whole numbers by the first phase of the simplex method.

Of rows a, either some w has a · w > 0 for all, or a mix of them with positive shares is zero.
"""

from fractions import Fraction

import numpy as np

from ..basics import Array, Progress, unwatched


def alternative(
    rows: Array, progress: Progress = unwatched
) -> tuple[Array | None, dict[int, Fraction]]:
    """`rows` holds Python's integers. Gives (w, {}), or (None, each row's share of the mix)."""
    # The last equation makes the shares add up. Its size is the margin that w aims for.
    margin = np.abs(rows).max() or 1
    columns = np.column_stack([rows, np.full(len(rows), margin, object)])
    size = columns.shape[1]
    sizes = np.maximum(np.abs(columns).max(0), 1)
    rough = (columns / sizes).astype(float)
    # The basis's inverse times its determinant, so that no fraction arises. Its last column
    # holds the shares. −1 stands for an artificial variable; these are to be driven to 0.
    inverse, determinant = np.identity(size, object), 1
    basis = np.full(size, -1)
    while inverse[basis < 0, -1].any():
        progress(0)
        prices = inverse[basis < 0].sum(0)
        entering = _likely_best(rough, prices * sizes)
        if columns[entering] @ prices <= 0:
            entering = int((gains := columns @ prices).argmax())
            if gains[entering] <= 0:
                return -prices[:-1], {}
        column = inverse @ columns[entering]
        leaving = _leaving(inverse, column)
        pivot, kept = column[leaving], inverse[leaving]
        inverse = (inverse * pivot - np.outer(column, kept)) // determinant
        inverse[leaving], determinant, basis[leaving] = kept, pivot, entering
    shares = zip(basis.tolist(), inverse[:, -1], strict=True)
    return None, {row: Fraction(share * margin, determinant) for row, share in shares if share}


def _likely_best(rough: Array, prices: Array) -> int:
    """Floats only suggest a column. Whether it helps is checked exactly."""
    return int((rough @ (prices / np.abs(prices).max()).astype(float)).argmax())


def _leaving(inverse: Array, column: Array) -> int:
    """The lexicographic ratio test, under which no basis can come twice."""
    rows = np.flatnonzero(column > 0).tolist()
    for ratios in inverse.T[::-1]:
        if len(rows) == 1:
            break
        found = [Fraction(ratios[row], column[row]) for row in rows]
        least = min(found)
        rows = [row for row, ratio in zip(rows, found, strict=True) if ratio == least]
    return int(rows[0])
