"""Notes what was done, and catches exceptions and hangs, in any thread. It says so at once."""

import faulthandler
import mmap
import sys
import threading
import time
import traceback
from collections import deque
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

SECONDS_TO_HANG, ACTIONS_BETWEEN_REPORTS = 90, 500


def _say(text):
    print(text, file=sys.__stderr__, flush=True)


def _megabytes():
    """In use by this process, where the system tells."""
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE // 10**6
    return "?"


class Watch:
    def __init__(self, seed):
        self.faults, self.count = {}, 0
        self._seed, self._last, self._time = seed, deque(maxlen=15), time.monotonic()

    def note(self, action):
        self.count += 1
        self._last.append(f"{self.count:6} {action}")
        self._time = time.monotonic()
        if self.count % ACTIONS_BETWEEN_REPORTS == 0:
            _say(f"{self.count} actions, {len(self.faults)} faults, {_megabytes()} MB")
        # For a deadlock that holds the GIL, where no thread of Python's could say anything.
        faulthandler.dump_traceback_later(SECONDS_TO_HANG + 10, exit=True, file=sys.__stderr__)

    def caught(self, error):
        frames = traceback.extract_tb(error.__traceback__)
        place = type(error), *((frame.filename, frame.lineno) for frame in frames[-2:])
        if place not in self.faults:
            self.faults[place] = self._story("".join(traceback.format_exception(error)))
            _say(self.faults[place])

    @contextmanager
    def watching(self):
        done = threading.Event()
        dog = threading.Thread(target=self._guard, args=[done], name="watchdog")
        dog.start()
        try:
            with (
                patch("sys.excepthook", lambda kind, error, trace: self.caught(error)),
                patch("sys.unraisablehook", lambda facts: self.caught(facts.exc_value)),
                patch("threading.excepthook", lambda facts: self.caught(facts.exc_value)),
            ):
                yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            done.set()
            dog.join()

    def _guard(self, done):
        while not done.wait(5):
            if time.monotonic() - self._time > SECONDS_TO_HANG:
                _say(self._story("It hangs."))

    def _story(self, ending):
        return "\n".join([f"MONKEY_SEED={self._seed}, after:", *self._last, ending])
