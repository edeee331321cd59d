"""What both stages share: keeping up with what the generator makes."""

from ....engine.analysis.adversaries import Forger
from ....engine.basics import Array
from ...document import Change
from ...jobs import Task
from ...plots.asking import AskingView


class ForgingView(AskingView[Array]):
    """What it finds is (values, rows)."""

    rows: int

    def applies(self) -> bool:
        return self.data.subject == "adversaries"

    def prepare(self, change: Change) -> None:
        if Change.PROJECT in change:
            self._forger = Forger(self.document.project, self.rows)

    def task(self) -> Task[Array]:
        forger, weights = self._forger, self.document.run.weights
        return lambda _: forger.coded(weights)
