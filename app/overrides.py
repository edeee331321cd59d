"""Keeps an error in a method that Qt calls from ending the process.

If Qt called the method on behalf of Python, within `super().paintEvent` or `show`, say, PySide 6.12
holds the error for the caller. Meanwhile it frees the other methods that Qt asks for, and crashes
at their next call. So no error leaves such a method: it goes to `sys.excepthook` at once.
"""

import sys
import traceback
from collections.abc import Callable
from functools import wraps
from inspect import CO_VARARGS, CO_VARKEYWORDS
from types import FunctionType
from typing import Any

from shiboken6 import Shiboken


def guard_overrides() -> None:
    """In all subclasses of Qt's classes, also those that are yet to be imported."""
    root: Any = Shiboken.Object
    if "__init_subclass__" in vars(root):
        return

    def guard_subclass(kind: Any, /, **keywords: Any) -> None:
        super(root, kind).__init_subclass__(**keywords)  # Generic needs its own.
        _guard(kind)

    root.__init_subclass__ = classmethod(guard_subclass)
    waiting = [root]
    while waiting:
        _guard(kind := waiting.pop())
        waiting += kind.__subclasses__()


def _guard(kind: type) -> None:
    qt = [vars(base) for base in kind.__mro__ if base.__module__.startswith("PySide6")]
    for name, method in list(vars(kind).items()):
        own = isinstance(method, FunctionType) and not hasattr(method, "__wrapped__")
        if own and not name.startswith("_") and any(name in names for names in qt):
            setattr(kind, name, _reporting(method))


def _reporting(method: FunctionType) -> Callable[..., Any]:
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            # A painter that lived on in the frames of a failed paint would crash Qt too.
            traceback.clear_frames(error.__traceback__)
            sys.excepthook(type(error), error, error.__traceback__)
            return None  # For which PySide takes the default of the type that Qt expects.

    # A slot such as `accept` is given as many of a signal's arguments as it can take.
    code = method.__code__
    named = code.co_argcount + code.co_kwonlyargcount
    takes_none = named == 1 and not code.co_flags & (CO_VARARGS | CO_VARKEYWORDS)
    return wraps(method)((lambda self: guarded(self)) if takes_none else guarded)
