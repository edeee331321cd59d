import subprocess
import sys
from pathlib import Path

from support.failing import FAULTS


def test_an_error_in_any_kind_of_callback_ends_in_the_dialog_with_the_work_kept():
    names = [name + modal for name in FAULTS for modal in ("", "*")]
    command, tests = [sys.executable, "-m", "support.failing", *names], Path(__file__).parents[1]
    ended = subprocess.run(command, cwd=tests, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout.split()) == (0, names), ended.stderr
