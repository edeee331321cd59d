"""`label_key` in Excel's language, so that a category is matched as Neuroloom matches it."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence

from ...data.readers.words import label_key
from .network import Block

OFTEN_TYPED = "\t\n\r\xa0\u202f\u3000\u200b\ufeff‘’“”–—−ßς"
MOST_SWAPS = 50  # Excel nests up to 64 functions.
NUMBER = re.compile(r"(?=.{,15}$)-?\d+(\.\d+)?(e[-+]\d\d)?", re.ASCII)  # As `label_key` spells one.
# What is left of a number without its sign and its digits.
SHAPES = ("", ".", "e+", "e-", ".e+", ".e-")


def matched_as(label: str) -> str | float:
    """What `typed_key` gives for it."""
    key = label_key(label)
    return float(key) if NUMBER.fullmatch(key) else key


def typed_key(typed: str, shown: str, labels: Sequence[str], block: Block) -> str:
    """The cell that holds it. `shown` is what is typed at first."""
    folded = _swapped(f'LOWER(IFERROR({typed}&"",""))', _swaps(labels))
    text = block.keep(f"TRIM({folded})", _folded(shown).strip())
    second_last, third_last = (f'MID("{" " * n}"&{text},LEN({text})+1,1)' for n in (2, 3))
    digit = f'ISNUMBER(FIND({third_last},"{string.digits}"))'
    letter = f"ISERROR(FIND({second_last},{_quoted(' ' + string.punctuation.replace('_', ''))}))"
    ending = f'IF(AND(RIGHT({text},2)=".0",{digit}),2,IF(AND(RIGHT({text},1)=".",{letter}),1,0))'
    word = block.keep(f"LEFT({text},LEN({text})-{ending})", _without_ending(shown))
    if not any(isinstance(matched_as(label), float) for label in labels):
        return word
    unsigned = f"MID({word},IF({among(f'LEFT({word},1)', '+-')},2,1),15)"
    shape = _swapped(unsigned, dict.fromkeys(string.digits, ""))
    tests = among(shape, SHAPES), among(f"RIGHT({word},1)", string.digits), f"LEN({word})<16"
    # Unlike VALUE, this takes a decimal point in every country.
    number = f'IFERROR(_xlfn.NUMBERVALUE({word},".",","),{word})'
    return block.keep(f"IF(AND({','.join(tests)}),{number},{word})", matched_as(shown))


def among(text: str, words: Iterable[str]) -> str:
    return f"SUMPRODUCT(--EXACT({text},{{{','.join(map(_quoted, words))}}}))>0"


def _swaps(labels: Iterable[str]) -> dict[str, str]:
    """Excel cannot normalise text, so it is told of common characters and of the labels' own."""
    own = dict.fromkeys(each for label in labels for each in label.lower() if not each.isascii())
    apart = sorted((unicodedata.normalize("NFD", each) for each in own), key=len, reverse=True)
    pieces = *OFTEN_TYPED, *own, *apart
    swaps = ((piece, _folded(piece)) for piece in pieces)
    return dict([(old, new) for old, new in swaps if old != new][:MOST_SWAPS])


def _folded(text: str) -> str:
    """Between bars, it is no number and has no ending to lose."""
    return label_key(f"|{text}|")[1:-1]


def _without_ending(text: str) -> str:
    return label_key(f"|{text.strip()}")[1:]


def _swapped(text: str, swaps: dict[str, str]) -> str:
    for old, new in swaps.items():
        text = f"SUBSTITUTE({text},{_quoted(old)},{_quoted(new)})"
    return text


def _quoted(text: str) -> str:
    return f"CHAR({ord(text)})" if "" < text < " " else '"' + text.replace('"', '""') + '"'
