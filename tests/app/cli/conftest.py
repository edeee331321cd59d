import csv
import io
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from neuroloom import resources
from neuroloom.app.cli import main


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder of its own, which holds the bundled tables."""
    monkeypatch.chdir(tmp_path)
    for name in ("iris.arff", "cpu.arff", "breast-cancer.csv"):
        shutil.copyfile(resources.FOLDER / "data" / name, name)

    def run(line, *words):
        return Result(main([*line.split(), *words]), *capsys.readouterr())

    return run


@pytest.fixture
def write(cli):
    return lambda name, *lines: Path(name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.fixture
def refused(cli):
    """Gives the message of a command that must fail and leave every file as it was."""

    def files():
        return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}

    def run(line, *words):
        before, result = files(), cli(line, *words)
        assert (result.status, result.out) == (2, "") and files() == before
        (message,) = [text for text in result.err.splitlines() if not text.startswith("Note:")]
        return message

    return run
