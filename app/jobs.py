"""Work that goes on beside the window. `Runner.start` begins it."""

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised inside a job, by its progress callback, once it is no longer wanted."""


@dataclass(eq=False)
class Job(Generic[T]):
    future: "Future[T]"
    share: float = 0.0
    cancelled: bool = False

    def report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share
