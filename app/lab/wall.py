"""The page on which variants of the project train side by side."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolButton, QWidget

from ...engine.basics import Refusal
from ...engine.data.splits import Part
from ...engine.lessons.varying import check_unlocked
from ...engine.project.edits import chosen_by, trains_alike, with_settings
from ...engine.project.model import Model
from ...engine.project.project import Project
from ...engine.search import space as spaces
from ...engine.search.space import VARIABLES, Space
from ...engine.search.tally import Judge, common_spans, usual_mark
from ...engine.search.wall import name_of
from ..controls.fields import Choice
from ..controls.form import captioned
from ..controls.widgets import STRETCH, button, column, explain, holding, label, row
from ..document import Document
from ..icons import icon
from ..plots.controls import Label, Tabs
from ..plots.learning.charting import VIOLET
from ..plots.legend import Entry, Key, Legend
from ..plots.posing import figure, hinting
from ..plots.steady import Steady
from ..runner import Runner
from ..text import number, score, tip
from .live_wall import Frame, LiveWall
from .page import BRINGS_DATA, OTHER_DATA, USUAL_EPOCHS, VALUES_HELP, Amount, Page
from .presets import PRESETS, Preset
from .summary import HINT, summary, winners
from .tile import Look
from .tiles import Tiles

MEASURES = {"Loss": "Draws each variant's loss.", "Score": "Draws each variant's accuracy or R²."}
MARK_HELP = "The score that counts as a success. It starts lower for noisy data."


class Varied(QWidget):
    """One setting and its values."""

    def __init__(self, page: "WallPage", title: str, help: str, optional: bool) -> None:
        super().__init__()
        self._page, self.name = page, ""
        options = [(each.title, name, each.help) for name, each in VARIABLES.items()]
        self.setting = Choice([("nothing", "", "")] * optional + options, self._choose)
        self.setting.setFixedWidth(130)
        explain(self.setting, title, help)
        self.values = QLineEdit()
        explain(self.values, f"{title}: values", VALUES_HELP)
        self.values.editingFinished.connect(self._take_typed)
        self.setLayout(
            column(label(title, "quiet"), row(self.setting, self.values, spacing=4), spacing=1)
        )

    def fill(self, name: str = "", values: str = "") -> None:
        self.name = name
        self.setting.show_value(name)
        self.values.setText(values)
        self.values.setCursorPosition(0)
        self.values.setEnabled(bool(name))

    def _choose(self, name: str) -> None:
        self.fill(name, VARIABLES[name].usual if name else "")
        self._page.reset()

    def _take_typed(self) -> None:
        if self.values.isModified():
            self.values.setModified(False)
            self._page.reset()


class WallPage(Page):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document, runner, 30)
        self.live: LiveWall | None = None
        self._playing, self._shown = False, tuple[object, ...]()
        self._loaded: tuple[int, Project] | None = None  # With its place on the wall.
        self.presets = {
            each.title: button(each.title, each.help, partial(self.start, each)) for each in PRESETS
        }
        self.play_button = _round("play", 42, "Play", "Trains all variants, or pauses (Space).")
        self.reset_button = _round("round", 32, "Reset", "Starts again from the open project.")
        self.play_button.clicked.connect(self.toggle)
        self.reset_button.clicked.connect(self.reset)
        self.epoch = label(look="large")
        self.epoch.setFixedSize(72, 24)
        self.down = Varied(self, "Vary", "The setting in which the variants differ.", False)
        self.across = Varied(self, "Against", "A second setting, for the columns.", True)
        self.epochs = Amount(self, "Epochs", "How long each variant may train.", 1, 10**6, 50)
        self.epochs.changed.connect(self.reset)
        self.mark = Amount(self, "Pass mark", MARK_HELP, 0.0, 100)
        self.mark.changed.connect(self.present)
        self._mark_title = label(look="quiet")
        self.tiles = Tiles()
        self.tiles.picked.connect(self._load)
        self.tiles.painting.connect(lambda: self.live and self.live.make_way())
        self.summary, self.axes = Label("title"), label(look="quiet")
        self.measure = Tabs(MEASURES)
        self.measure.chosen.connect(self.present)
        self.legends = Legend("Training curve", 50), Legend("Validation curve", 80)
        self.winners = hinting(Label("note"), HINT)
        for each in self.legends:
            each.setFixedHeight(21)
            each.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        controls = row(
            row(self.reset_button, self.play_button, spacing=4),
            captioned("Epoch", self.epoch),
            self.down,
            self.across,
            captioned("Epochs", self.epochs),
            column(self._mark_title, self.mark, spacing=1),
            spacing=12,
        )
        presets = row(label("Try", "quiet"), *self.presets.values(), STRETCH, spacing=5)
        key = row(Steady(self.summary), *self.legends, self.axes, self.measure)
        self.other_data.setText(f"{OTHER_DATA}{BRINGS_DATA} Play starts anew.")
        foot = column(key, Steady(self.winners), spacing=0)
        wall = column(self.tiles, foot, spacing=6)
        wall.setStretch(0, 1)
        whole = figure(holding(wall), "Wall of variants")
        layout = column(presets, controls, self.other_data, whole, spacing=6)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self._fill(PRESETS[0])
        self.clear()

    @property
    def playing(self) -> bool:
        return self._playing and self.work.running

    @property
    def frame(self) -> Frame | None:
        return self.live.frame if self.live else None

    @property
    def subject(self) -> Project | None:
        return self.live.project if self.live else None

    def start(self, preset: Preset) -> None:
        self._fill(preset)
        self.reset()
        self.toggle()

    def toggle(self) -> None:
        if self.playing:
            self.stop()
            return
        self.setFocus()  # What was typed and not yet entered counts.
        if not self.live or self.outdated or (self.frame and self.frame.ended):
            self.reset()
        if self.live:
            self._playing = True
            self.work.start(self.live.play)
        self.present()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.playing:  # It is for watching, and the other pages need the time.
            self.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle()
        else:
            super().keyPressEvent(event)

    def reset(self) -> None:
        self.work.stop()
        self.live, self._playing, self._loaded = None, False, None
        self.said.emit("")
        varied = (each for each in (self.down, self.across) if each.name)
        try:
            space = Space(tuple(spaces.parse(each.name, each.values.text()) for each in varied))
            check_unlocked(space, self.blueprint, self.locked)
        except Refusal as refusal:
            self.said.emit(str(refusal))
        else:
            self.live = LiveWall(self.blueprint, space, self.epochs.amount)
            self.work.start(self.live.prepare)
        self.present()

    def clear(self) -> None:
        self.live, self._loaded = None, None
        self.tiles.clear()
        self._suggest_mark(self.document.project)

    def _suggest_mark(self, project: Project, mark: float | None = None) -> None:
        title = "Pass at, %" if project.readout.classifies else "Pass at R², %"
        self.mark.suggest(
            round(100 * (mark or usual_mark(project))), anew=title != self._mark_title.text()
        )
        self._mark_title.setText(title)

    def project_changed(self) -> None:
        project, frame = self.blueprint, self.frame
        # A wall that has begun stays, so that its variants can be loaded one after another.
        if not (self.playing or self._loaded or (frame and frame.begun)):
            self.epochs.suggest(min(project.settings.epochs or USUAL_EPOCHS, 10**6))
            if not (self.live and frame and trains_alike(self.live.project, project)):
                self.reset()
        theme = self.document.theme
        self.reset_button.setIcon(icon("restart", theme.text))
        loaded = self._loaded and self._loaded[1] is project
        self.tiles.mark_loaded(self._loaded[0] if self._loaded and loaded else None)
        self.present()

    def present(self) -> None:
        theme, frame = self.document.theme, self.frame
        self.other_data.setVisible(self.outdated)
        state = (
            self.playing,
            theme,
            frame,
            self.mark.amount,
            self.measure.index,
            self.work.running,
        )
        if state == self._shown:
            return
        self._shown = state
        word = "Pause" if self.playing else "Play"
        self.play_button.setIcon(icon(word.lower(), theme.surface))
        self.play_button.setAccessibleName(word)
        self.epoch.setText(f"{frame.epoch if frame else 0:,}")
        if not (self.live and frame):
            self.tiles.clear()
            self.summary.setText("Getting ready…" if self.work.running else "")
            self.winners.clear()
            return
        project = self.live.project
        self._suggest_mark(project, self.live.mark)
        judge = Judge.of(project.data, self.mark.amount / 100)
        measure, name = list(MEASURES)[self.measure.index].lower(), project.readout.score_name
        spans = common_spans(frame.tiles, measure)
        named = len(self.live.space.axes) == 1
        look = Look(theme, frame.plane, judge, name, measure, spans, named)
        best = judge.best(frame.tiles) if frame.begun else None
        self.tiles.present(self.live.space, frame.tiles, look, best)
        self.summary.setText(summary(frame, look))
        self.winners.setText(winners(frame, look, best))
        self.winners.setToolTip(tip(self.winners.text()))
        self._show_key(look)

    def _show_key(self, look: Look) -> None:
        colours = {"train": look.theme.text, "validation": VIOLET}
        for legend, (part, colour) in zip(self.legends, colours.items(), strict=True):
            legend.present(Key([Entry(part, QColor(colour))]), look.theme)
        self.legends[1].setVisible(look.judge.part == "validation")
        (_, epochs), heights = look.spans
        spell = number if look.measure == "loss" else partial(score, look.score_name)
        self.axes.setText(f"from {' to '.join(map(spell, heights))}, over {epochs:,.0f} epochs")

    def _fill(self, preset: Preset) -> None:
        self.down.fill(*preset.down)
        self.across.fill(*preset.across)

    def _load(self, place: int) -> None:
        tile = self.tiles.buttons[place].tile
        if not (tile.model and self.live):
            self.said.emit(tile.problem)
            return
        # The wall's limits are its own.
        own, project = self.live.project.settings, tile.model.project
        epochs = tile.choice.get("epochs", own.epochs)
        project = with_settings(project, epochs=epochs, minutes=own.minutes)
        part = Part[self.tiles.buttons[place].look.judge.part.upper()]
        project = chosen_by(project, project.data.rows(part), len(self.tiles.buttons))
        self._loaded = place, project
        self.picked.emit(Model(project, tile.model.run), name_of(tile.choice))


def _round(look: str, side: int, name: str, help: str) -> QToolButton:
    made = QToolButton()
    made.setObjectName(look)
    made.setIconSize(QSize(24, 24))
    made.setFixedSize(side, side)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(made, name, help)
    return made
