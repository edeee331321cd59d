"""The kinds of file that the choosers offer to open, by their descriptions."""

from collections.abc import Iterable

from ...engine.data.readers import SUFFIXES
from ...engine.data.readers.folders import IMAGE_SUFFIXES
from ...engine.lessons.opening import OPENABLE


def _patterns(suffixes: Iterable[str]) -> str:
    return " ".join(f"*{suffix}" for suffix in suffixes)


PROJECTS = {"Projects and lessons": _patterns(OPENABLE)}
TABLES = {"Tables": _patterns(SUFFIXES)}
IMAGES = {"Images": _patterns(IMAGE_SUFFIXES)}
ARRAYS = {"Arrays of pictures": "*.npz *ubyte *ubyte.gz"}
WEIGHTS = {"Weights": "*.safetensors *.npz"}
