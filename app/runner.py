"""The only owner of threads: one that trains, and one for each long job."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt, QTimer, Signal

from .document import Change, Document
from .jobs import Pool
from .live import USUAL_PACE, Frame, Live, Pace, usual_pace
from .rewinding import Retracer

Command = Callable[[Live], None]
# While training gives way, it rests for so many seconds between frames.
REST = 0.04
GIVING_WAY = 0.2  # Seconds, from when it was last asked to.
LONGEST_SHOWING = 0.2  # Training waits no longer than this for the window to show an edit.
BETWEEN_MOVES = 0.25  # Edits that follow each other within this time are taken for a drag.


class Runner(Pool):
    changed = Signal()  # `playing` or `pace`.
    ended = Signal()  # Training has come to an end, and was not just paused.
    _posted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.playing, self.pace = False, USUAL_PACE
        self.document, self._generation = document, document.generation
        self._commands: queue.SimpleQueue[Command | None] = queue.SimpleQueue()
        self._latest: deque[Frame] = deque(maxlen=1)  # A slow window skips frames; none pile up.
        self._sent, self._usual_pace = 0, USUAL_PACE
        self._shown: Frame | None = None
        self._giving_way_until = self._edited_at = 0.0
        # The two threads share the interpreter: side by side, the window would take twice as long.
        self._edit_shown = threading.Event()
        self._edit_shown.set()
        self._after_painting = QTimer(self, singleShot=True)
        self._after_painting.timeout.connect(self._edit_shown.set)

        self._posted.connect(self._show_latest, Qt.ConnectionType.QueuedConnection)
        document.changed.connect(self._follow)
        self._retracer = Retracer(document, self)
        live = Live(document.generation, document.project, document.run, document.track.timeline)
        self._thread = threading.Thread(
            target=self._serve, args=[live], name="training", daemon=True
        )
        self._thread.start()
        self._send(lambda live: None)
        self._follow(Change.PROJECT)

    @property
    def settled(self) -> bool:
        """Whether the document shows the outcome of every command, and nothing more is coming."""
        shown = self._shown
        busy = self.playing or self.document.sought is not None
        return bool(shown and shown.obeyed == self._sent and not (busy or shown.stepping))

    def play(self) -> None:
        if self._can_train():
            self._set_playing(True)

    def pause(self) -> None:
        self._set_playing(False)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def step(self) -> None:
        if self._can_train():
            if self.playing:
                self.pause()
            self._send(Live.step)

    def stop(self) -> None:
        """Ends the run, with the best weights if those are being kept."""
        if self._can_train():
            self.pause()
            self._send(Live.stop)

    def set_pace(self, pace: Pace) -> None:
        self.pace = pace
        self._send(lambda live: live.set_pace(pace))
        self.changed.emit()

    def give_way(self) -> None:
        """For a moment the window needs the interpreter more than training does."""
        self._giving_way_until = time.perf_counter() + GIVING_WAY

    def close(self) -> None:
        self._commands.put(None)
        self._edit_shown.set()
        super().close()
        self._thread.join()
        self._latest.clear()  # The document may be gone before a last frame is shown.

    def _can_train(self) -> bool:
        self.document.refuse_training()
        if self.document.project.obstacle:
            return False
        self.document.go_on()
        return True

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self._send(lambda live: live.play(playing))
        self.changed.emit()

    def _send(self, command: Command) -> None:
        self._sent += 1
        self._commands.put(command)

    def _follow(self, change: Change) -> None:
        document = self.document
        if Change.VIEWPOINT in change:
            viewpoint = document.viewpoint
            self._send(lambda live: live.look(viewpoint))
        if (usual := usual_pace(document.project)) is not self._usual_pace:
            if self.pace is self._usual_pace:  # One that the user chose stays.
                self.set_pace(usual)
            self._usual_pace = usual
        if document.generation != self._generation:
            # Training goes on from the run that the user sees, which holds all of its state.
            self._generation = document.generation
            state = document.generation, document.project, document.run, document.track.timeline
            moment = document.moment
            playing = self.playing = self.playing and not (moment or Change.OPENED in change)

            def load(live: Live) -> None:
                live.load(*state)
                live.play(playing)
                if moment:
                    live.replay(moment.approach())

            self._show_edit_first()
            self._send(load)
            self.changed.emit()
        if self.playing and document.sought is not None:
            self.pause()

    def _show_edit_first(self) -> None:
        """But not in a drag: there maps that were begun later would always come too late."""
        last, self._edited_at = self._edited_at, time.perf_counter()
        if self._edited_at - last > BETWEEN_MOVES:
            self._edit_shown.clear()
            self._after_painting.start(0)

    def _show_latest(self) -> None:
        if not self._latest or (frame := self._latest.pop()).generation != self._generation:
            return
        last, self._shown = self._shown, frame
        new_maps = not last or last.generation != frame.generation or last.maps is not frame.maps
        halted = self.playing and not frame.playing and frame.obeyed == self._sent
        ended = frame.run.ending and frame.run is not self.document.run
        self.playing = self.playing and not halted
        self.document.show_training(frame.run, frame.maps, new_maps, frame.measures, frame.timeline)
        if halted:
            self.changed.emit()
        if ended:
            self.ended.emit()

    def _serve(self, live: Live) -> None:
        """The training thread."""
        while True:
            commands, patience = [], live.patience()
            if patience is not None and time.perf_counter() < self._giving_way_until:
                patience = REST
            with suppress(queue.Empty):
                commands.append(self._commands.get(timeout=patience))
                self._edit_shown.wait(LONGEST_SHOWING)
                while True:
                    commands.append(self._commands.get_nowait())
            if None in commands:
                return
            live.obeyed += len(commands)
            try:
                for command in filter(None, commands):
                    command(live)
                self._latest.append(live.frame())
                self._posted.emit()
            except Exception as error:
                live.play(False)
                self.failed.emit(error)
