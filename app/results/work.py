"""The old home of `Work`, which is in `app.jobs`."""

from ..jobs import Work

__all__ = ["Work"]
