"""Numbers and users' words, as the window shows and reads them."""

import html
import math
import re

from ..engine.basics import Refusal


def tip(text: str) -> str:
    """For a tooltip, which Qt would otherwise read as markup. It also makes long ones wrap."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def caption(text: str) -> str:
    """For a button, tab or menu entry, where Qt would take & for a shortcut mark."""
    return text.replace("&", "&&")


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, with a true minus; a dash for what was not measured."""
    if math.isnan(value):
        return "–"
    whole = 10**digits <= abs(value) + 0.5 < 1e12
    return (f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}").replace("-", "−")


def score(name: str, value: float) -> str:
    """An accuracy as a percentage, or an R²."""
    if not math.isfinite(value) or abs(value) >= 100:
        return number(value)
    return f"{value:.1%}" if name == "accuracy" else f"{value:.3f}".replace("-", "−")


def typed_number(text: str, whole: bool = False) -> float:
    """Reads a number with a decimal point or comma. In a `whole` one, they group thousands."""
    plain = re.sub(r"\s", "", text).replace("−", "-")
    if whole and re.fullmatch(r"\d{1,3}([.,]\d{3})+", plain):
        plain = re.sub(r"[.,]", "", plain)
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise Refusal(f"“{text}” is not a number.")
    return int(value) if whole and value.is_integer() else value
