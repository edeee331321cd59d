"""Moving through a run's past, also that from before it was opened."""

from dataclasses import replace

from PySide6.QtCore import QObject

from ..engine.project.rewind.replay import retraced
from ..engine.project.rewind.timeline import Checkpoint, Timeline
from .document import Change, Document, Notice
from .jobs import Pool, Work

MILLISECONDS_BETWEEN_LOOKS = 50
REWOUND = "Rewound. Press Play or change something to go on from here; the later training is kept."


def asked_epoch(document: Document) -> int:
    if document.sought is not None:
        return document.sought
    return document.moment.epoch if document.moment else document.run.epoch


def visit(document: Document, epoch: int, direction: int = 0) -> None:
    """Rewinds, and says what can be done from there or why it went less far."""
    document.rewind(epoch, direction)
    first = document.track.timeline.first
    if document.sought is not None:
        return
    if epoch < first:
        text = (
            f"This run can be rewound from epoch {first:,} on. Training again from the seed, with "
            "the present data and settings, does not reproduce what came before."
        )
        document.noticed.emit(Notice(text))
    elif document.rewound:
        back = "Back to the latest", lambda: document.rewind(None)
        document.noticed.emit(Notice(REWOUND, remedy=back))


def move(document: Document, by: int) -> None:
    """An epoch back or forward."""
    in_mid_epoch = by < 0 and not document.rewound and document.run.row > 0
    epoch = max(asked_epoch(document) + by + in_mid_epoch, 0)
    timeline = document.track.timeline
    visit(document, epoch, by if epoch >= timeline.first else 0)


def as_of(document: Document) -> str:
    """For a sentence on what was made of the model that is shown."""
    run = document.run
    under_way = run.trained and not run.ending
    return f" as of epoch {run.epoch:,}" if document.rewound or under_way else ""


def position(document: Document) -> str:
    """Which epoch is shown, if it is not simply the latest."""
    run, moment = document.run, document.moment
    if document.sought is not None:
        return f"Replaying the run: {document.checked:.0%}"
    if not moment:
        return ""
    if (run.epoch, run.row) != (moment.epoch, 0):
        return f"Epoch {run.epoch:,}, finding {moment.epoch:,}…"
    return f"Epoch {run.epoch:,} of {document.track.run.epoch:,}"


class Retracer(QObject):
    """Retraces a run that came trained, for as long as an epoch of its past is asked for."""

    def __init__(self, document: Document, pool: Pool) -> None:
        super().__init__()
        self._document = document
        self._arrival: Checkpoint | None = None
        self._work = Work(self, pool, MILLISECONDS_BETWEEN_LOOKS, quiet=True)
        self._work.ticked.connect(self._show_progress)
        self._work.finished.connect(self._take)
        self._work.refused.connect(self._give_up)
        self._work.failed.connect(self._give_up)
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        document = self._document
        arrival = None if document.sought is None else document.track.timeline.arrival
        if arrival is self._arrival:
            return
        self._work.stop()
        self._arrival, document.checked = arrival, 0.0
        if arrival:
            self._work.start(lambda progress: retraced(arrival, progress))

    def _show_progress(self) -> None:
        if self._work.running:
            self._document.checked = self._work.share
            self._document.changed.emit(Change.REWIND)

    def _give_up(self) -> None:
        self._take(None)

    def _take(self, past: Timeline | None) -> None:
        document = self._document
        if (epoch := document.sought) is not None:
            track = replace(document.track, timeline=document.track.timeline.preceded_by(past))
            if track.moment(epoch) and not document.rewound:
                document.track = track  # The visit shows it, and once is enough.
            else:
                document.take_up(track)
            visit(document, epoch)
