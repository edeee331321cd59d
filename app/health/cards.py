"""The findings, each on a card: what, where, the evidence and the remedy."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea

from ...engine.analysis.names import shown_name
from ...engine.basics import counted
from ...engine.doctor.findings import Finding, Remedy
from ...engine.network.graph import Network
from ..controls.widgets import STRETCH, button, column, explain, holding, label, row
from ..document import Change, Document, Selection
from ..plots.controls import Label
from ..text import caption
from ..theme import Theme
from .checkups import Checkups

MOST_REMEDIES = 2
REMEDY_HELP = "Training starts afresh. Undo brings back the present network and its weights."
WATCHES = (
    "As training goes on, the doctor watches the inputs, the units, the gradients, the rate and "
    "the fit. A finding will show here and on the canvas, with a remedy."
)


def _style_sheet(theme: Theme) -> str:
    return f"""
        #finding {{ background: {theme.window}; border-left: 3px solid {theme.warning}; }}
        #finding:hover, #finding:focus {{ background: {theme.wash}; }}
        #evidence {{ font-size: 12px; }}
        #note {{ color: {theme.muted}; font-size: 11px; }}
    """


def _where(finding: Finding, network: Network) -> str:
    if len(finding.units) == 1:
        return shown_name(network, finding.units[0])
    names = [network.layer(id).name for id in finding.layers]
    return ", ".join(names) if len(names) < 4 else f"{names[0]} and {len(names) - 1} more layers"


class Card(QFrame):
    """It changes in place, so that a button stays under the pointer while the numbers move."""

    def __init__(self, document: Document, apply: Callable[[Remedy], None]) -> None:
        super().__init__()
        self._document, self._apply, self.finding = document, apply, Finding("", "", ())
        self.title, self.where = label(look="strong"), Label("note")
        self.evidence = label(look="evidence", wrap=True)
        self.buttons: list[QPushButton] = [
            button("", "", partial(self._remedy, i)) for i in range(MOST_REMEDIES)
        ]
        header = row(self.title)
        header.addWidget(self.where, 1)
        remedies = row(*self.buttons, spacing=6)
        self.aside = Label("note")
        remedies.addWidget(self.aside, 1)
        layout = column(header, self.evidence, remedies, spacing=3)
        layout.setContentsMargins(8, 5, 6, 6)
        self.setLayout(layout)
        self.setObjectName("finding")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def present(self, finding: Finding) -> None:
        self.finding = finding
        self.title.setText(finding.title)
        self.where.setText(_where(finding, self._document.project.network) or "Training")
        self.evidence.setText(finding.evidence)
        self.aside.setText("Starts afresh" if finding.remedies else "This step locks the remedy")
        explain(self, finding.title, "Click to select it." if finding.layers else finding.title)
        self.setAccessibleDescription(finding.evidence)
        for i, each in enumerate(self.buttons):
            each.setVisible(i < len(finding.remedies))
        for each, remedy in zip(self.buttons, finding.remedies, strict=False):
            each.setText(caption(remedy.title))
            explain(each, remedy.title, REMEDY_HELP)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._select()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._select()
        else:
            super().keyPressEvent(event)

    def _select(self) -> None:
        """The layers first, and with further clicks one unit after another."""
        units, now = self.finding.units, self._document.selection
        layers = Selection(frozenset(self.finding.layers))
        turns = [layers] * (len(units) != 1) + [Selection.of_neuron(unit) for unit in units]
        self._document.select(turns[(turns.index(now) + 1) % len(turns) if now in turns else 0])

    def _remedy(self, position: int) -> None:
        self._apply(self.finding.remedies[position])


class Cards(QScrollArea):
    def __init__(self, document: Document, checkups: Checkups) -> None:
        super().__init__(widgetResizable=True)
        self._document, self._checkups = document, checkups
        self.cards: list[Card] = []
        self.verdict, self.detail = label(look="title"), label(WATCHES, "note", wrap=True)
        self._calm = holding(column(self.verdict, self.detail, spacing=3, margin=6))
        self._list = column(self._calm, STRETCH, spacing=4)
        self.setWidget(holding(self._list))
        self.setObjectName("side")
        self.setAccessibleName("Findings")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        checkups.changed.connect(self._present)
        document.changed.connect(self._follow)
        self._follow(Change.THEME)
        self._present(())

    def _follow(self, change: Change) -> None:
        if Change.THEME in change:
            self.setStyleSheet(_style_sheet(self._document.theme))

    def _present(self, findings: tuple[Finding, ...]) -> None:
        while len(self.cards) < len(findings):
            self.cards.append(Card(self._document, self._checkups.apply))
            self._list.insertWidget(len(self.cards), self.cards[-1])
        for i, card in enumerate(self.cards):
            card.setVisible(i < len(findings))
        for card, finding in zip(self.cards, findings, strict=False):
            card.present(finding)
        self._calm.setVisible(not findings)
        run = self._document.run
        so_far = f"after {counted(run.epoch, 'epoch')}" if run.trained else "so far"
        self.verdict.setText(f"✓ No fault found {so_far}" if self._checkups.current else "Looking…")
