from support import monkey

from neuroloom.app.canvas.view import Canvas


def test_many_random_actions_break_nothing(qapp, tmp_path, capfd):
    with capfd.disabled():  # A hang ends the process, and its stacks must be seen.
        faults = monkey.faults(tmp_path, seed=3, actions=250)
    assert not faults, faults


def test_an_exception_in_a_slot_is_reported_with_the_seed(qapp, tmp_path, monkeypatch):
    monkeypatch.delenv("MONKEY_SEED", raising=False)
    monkeypatch.delenv("MONKEY_ACTIONS", raising=False)

    def fail(canvas, event, spot):
        raise ZeroDivisionError("On purpose")

    # Inside the handler: one that was swapped in would lack the guard of app/overrides.py.
    monkeypatch.setattr(Canvas, "_gesture_for", fail)
    faults = monkey.faults(tmp_path, seed=5, actions=20)
    assert "MONKEY_SEED=5" in faults and "Network canvas" in faults
    assert "ZeroDivisionError" in faults
