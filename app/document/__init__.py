"""The open project, its undo stack, and the one signal that all views follow."""

from .attention import Change, Notice, Selection, Spotlight, Stepping
from .document import Document, Drafted

__all__ = ["Change", "Document", "Drafted", "Notice", "Selection", "Spotlight", "Stepping"]
