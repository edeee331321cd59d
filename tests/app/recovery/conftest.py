import pytest

from neuroloom.app.recovery import autosave
from neuroloom.app.recovery.rescue import Rescue


@pytest.fixture
def rescue(user, monkeypatch):
    monkeypatch.setattr(autosave, "SECONDS", 0.02)
    rescue = Rescue.of(user.window.parts)
    rescue.start()
    return rescue
