"""Everything that works without a screen."""

from .basics import Refusal
from .project.model import Model, load

__all__ = ["Model", "Refusal", "load"]
