"""Settings are declared once, with range, default and help.

Forms, command-line options, validation and the file format all read these declarations.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TypeVar, get_args

import msgspec
import numpy as np
from msgspec import inspect

from .basics import Refusal, listed


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable record that can be written to a file and checked when it is read."""


def _stable_name(class_name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", class_name).lower()


class Kind(Value, frozen=True, tag_field="kind", tag=_stable_name):
    """One of several alternatives, such as an activation. Its docstring is its help."""

    title: ClassVar[str]

    @classmethod
    def key(cls) -> str:
        """The name in files and on the command line."""
        return str(cls.__struct_config__.tag)

    @classmethod
    def help(cls) -> str:
        return " ".join((cls.__doc__ or "").split("\n\n")[0].split())


def setting(title: str, help: str, *, ladder: bool = False, **limits: Any) -> msgspec.Meta:
    """Declares a field that users set. `ladder` marks one that moves in steps of 1, 3, 10."""
    return msgspec.Meta(title=title, description=help, extra={"ladder": ladder}, **limits)


def kinds(union: Any) -> tuple[Any, ...]:
    return get_args(union)


def kind_named(union: Any, name: str) -> Any:
    """The kind with this name, at its default settings. Case and dashes do not matter."""
    squeezed = re.sub(r"[-_ ]", "", name.lower())
    for kind in kinds(union):
        if kind.key().replace("_", "") == squeezed:
            return kind()
    keys = [kind.key() for kind in kinds(union)]
    raise Refusal(f"“{name}” is not one of {listed(keys, most=len(keys))}.")


@dataclass(frozen=True)
class Setting:
    """One declared field, as a form needs it."""

    name: str
    title: str
    help: str
    type: inspect.Type
    ladder: bool

    def range_in_words(self) -> str:
        bounds = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
        limits = ((words, getattr(self.type, key, None)) for key, words in bounds.items())
        span = " and ".join(
            f"{words} {limit:,.10g}" for words, limit in limits if limit is not None
        )
        if isinstance(self.type, inspect.IntType):
            return f"a whole number, {span}"
        return span or "one of its choices"


@cache
def settings_of(kind: type[Value]) -> tuple[Setting, ...]:
    def declared() -> Iterator[Setting]:
        info = inspect.type_info(kind)
        assert isinstance(info, inspect.StructType)
        for field in info.fields:
            if isinstance(meta := field.type, inspect.Metadata) and meta.extra:
                words = meta.extra_json_schema or {}
                title, help = words["title"], words["description"]
                yield Setting(field.name, title, help, meta.type, meta.extra["ladder"])

    return tuple(declared())


V = TypeVar("V", bound=Value)


@cache
def _types(kind: type[Value]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def changed(value: V, **changes: Any) -> V:
    """A copy with some fields changed. A setting outside its declared range is refused."""
    types = _types(type(value))
    for declared in settings_of(type(value)):
        if declared.name in changes:
            new = changes[declared.name]
            if isinstance(new, Kind):
                # First on its own, so that a refusal names the very setting that is at fault.
                new = changed(new, **msgspec.structs.asdict(new))
            try:
                plain = msgspec.to_builtins(new, enc_hook=np.generic.item)
                changes[declared.name] = msgspec.convert(plain, types[declared.name])
            except (msgspec.ValidationError, TypeError):
                raise Refusal(f"{declared.title} must be {declared.range_in_words()}.") from None
    return msgspec.structs.replace(value, **changes)
