"""Each feature as a script uses it, from Python or on the command line. For features.py."""

import subprocess
import sys
from functools import partial

import pandas as pd
from feature_inputs import DATA, PROJECT, RATES, SHEETS, exports, plan, widened

from neuroloom.engine import load
from neuroloom.engine.analysis.explanations import importance
from neuroloom.engine.analysis.geometry.maps import Mapper, Viewpoint
from neuroloom.engine.analysis.scoring.evaluation import assess_table
from neuroloom.engine.data.readers import read_table
from neuroloom.engine.export import export
from neuroloom.engine.export.tables.predictions import predict_file
from neuroloom.engine.kinds import changed
from neuroloom.engine.project import edits
from neuroloom.engine.project.draft import Draft
from neuroloom.engine.project.rewind.replay import retraced
from neuroloom.engine.project.rewind.timeline import Checkpoint
from neuroloom.engine.search.search import Search

COMMAND = """
from neuroloom.app.cli import main
assert not main()
print(open("/proc/self/status").read())
"""


def in_python():
    model, frame = load(PROJECT), pd.read_csv(DATA)
    project, data = model.project, model.project.data

    def edit_and_undo():
        after = edits.with_network(project, widened(project.network))
        edits.run_after(edits.run_after(model.run, project, after), after, project, model.run)

    yield "open data", lambda: Draft.of(DATA.name, read_table(DATA)).dataset()
    yield "open project", lambda: load(PROJECT)
    yield "prepare", lambda: data.with_recipe(changed(data.recipe, scaling="none"))
    yield "save", lambda: model.save("saved.nloom")
    yield "edit and undo", edit_and_undo
    yield "maps", lambda: Mapper(project, Viewpoint()).maps(model.run.weights)
    yield "rewind", lambda: retraced(Checkpoint(project, model.run))
    yield "search", lambda: Search(project, plan()).run()
    yield "score", lambda: assess_table(model, data.table)
    yield "explain", lambda: importance(model)
    yield "predict frame", lambda: model.predict(frame)
    for title, path in SHEETS.items():
        yield title, partial(predict_file, model, DATA, path)
    for title, format, path, rows in exports():
        yield title, partial(export, model, path, format.name, with_rows=rows)


def on_command_line():
    def command(*words):
        line = [sys.executable, "-c", COMMAND, *map(str, words)]
        return lambda: subprocess.run(line, capture_output=True, text=True, check=True).stdout

    yield "open data", command("describe", DATA)
    yield "train and save", command("train", PROJECT, "--no-assess", "--out", "saved.nloom")
    grid = "--vary", f"learning-rate={RATES}", "--method", "grid", "--folds", 1, "--workers", 1
    yield "search", command("tune", PROJECT, *grid)
    yield "score", command("evaluate", PROJECT, DATA)
    for title, path in SHEETS.items():
        yield title, command("predict", PROJECT, DATA, "--out", path)
    for title, format, path, rows in exports():
        yield (
            title,
            command("export", PROJECT, path, "--format", format.name, *["--with-rows"] * rows),
        )
