"""Which texts are the same word, and which words stand for no value."""

import re
import unicodedata

from ..table import spell

SPREADSHEET_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!"
MISSING = frozenset(["", *f"? na n/a n.a nan nat null <na> \\n {SPREADSHEET_ERRORS}".split()])
# Among labels these can be real answers ("none", "mild", "severe"); among numbers they cannot.
NO_VALUE = MISSING | {"none", "nil", "missing", "unknown", "nd", "n.d", ".", "..", "-", "--", "---"}

_TYPOGRAPHY = str.maketrans("‘’“”–—−", "''\"\"---", "\0\u200b\ufeff")
# A longer code has more digits than a float can hold, and 12E3 is as likely a code as a number.
_SHORT_NUMBER = re.compile(r"(?=.{,15}$)[-+]?\d*\.?\d+(e[-+]\d\d?)?")


def tidy(text: str) -> str:
    """Without stray spaces, and with accents stored in one way."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def plain(text: str) -> str:
    """With full-width characters, curly quotes and long dashes as a keyboard types them."""
    if text.isascii():
        return text.strip(" \t\r\n\0")
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).strip()


def label_key(text: str) -> str:
    """Equal for two spellings of one label: "Yes" and " yes.", or "2", "02" and "2.0"."""
    key = " ".join(plain(text).casefold().split())
    key = re.sub(r"(?<=\d)\.0$|(?<=\w)\.$", "", key)
    return spell(float(key)) if _SHORT_NUMBER.fullmatch(key) else key


def natural_order(label: str) -> list[tuple[float, str]]:
    """A sort key that puts "week 2" before "week 10", and -1.5 before -1."""
    parts = re.findall(r"(^-?\d+(?:\.\d+)?|\d+)|(\D+)", label.casefold())
    return [(float(number or "inf"), word) for number, word in parts]
