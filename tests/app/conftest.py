import pytest

from neuroloom.app.document import Document
from neuroloom.app.runner import Runner
from neuroloom.engine import load


@pytest.fixture
def document(qapp):
    return Document(load("example:circle"))


@pytest.fixture
def runner(document, qtbot):
    runner = Runner(document)
    qtbot.waitUntil(lambda: runner.settled)
    yield runner
    runner.close()
