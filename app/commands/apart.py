"""An export in a process of its own, for a format whose library would hold up the window.

Importing onnx loads ml_dtypes, in one call that keeps the interpreter's lock for half a second.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine.basics import Progress, Refusal
from ...engine.export import export
from ...engine.project.model import Model, load
from ...engine.project.storage.file import SUFFIX

SECONDS_BETWEEN_LOOKS = 0.02


def export_apart(model: Model, path: Path, format: str, when: str, progress: Progress) -> str:
    """Gives the export's report."""
    with TemporaryDirectory() as folder:
        model.save(saved := Path(folder, f"model{SUFFIX}"))
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, saved, path, format, when],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Whatever a cancelled export leaves in the temporary folder goes with this one.
            env=os.environ | {"PYTHONPATH": _import_path(), "TMPDIR": folder},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        with process:
            try:
                answer, errors = _output(process, progress)
            finally:
                process.kill()
    if process.returncode:
        reason = errors.decode(errors="replace")
        raise RuntimeError(f"The export ended with status {process.returncode}.\n{reason}")
    written, text = json.loads(answer.splitlines()[-1])
    if not written:
        raise Refusal(text)
    return str(text)


def _import_path() -> str:
    return os.pathsep.join(map(str, filter(None, sys.path)))


def _output(process: "subprocess.Popen[bytes]", progress: Progress) -> tuple[bytes, bytes]:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=SECONDS_BETWEEN_LOOKS)
        progress(0)


def _serve(saved: str, path: str, format: str, when: str) -> tuple[bool, str]:
    try:
        return True, export(load(saved), path, format).report(when)
    except Refusal as refusal:
        return False, str(refusal)


if __name__ == "__main__":
    print(json.dumps(_serve(*sys.argv[1:])))
