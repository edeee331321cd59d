import numpy as np
import pandas as pd
from PySide6.QtWidgets import QInputDialog
from support.adversaries import pictures

from neuroloom.app.plots.shapes import Cloud
from neuroloom.engine.data.synthetic.adversaries import cloud_of
from neuroloom.engine.network import edits as graph
from neuroloom.engine.project.proposal import propose


def stage_after(user, action):
    user.window.commands[action].trigger()
    user.settle()
    stage = user.window.parts.views.stage.current
    user.wait(lambda: stage.found is not None and not stage.errand.busy)
    stage.grab()
    return stage


def test_points_learn_change_shape_and_are_saved(user, tmp_path):
    stage, document = stage_after(user, "cloud-ring"), user.document
    side, before = user.window.data_panel.side.current, stage.found
    user.wait(lambda: "covered 0 of 8" in stage.legend.text)
    user.window.commands["step"].trigger()
    user.wait(lambda: document.run.epoch == 1 and not np.allclose(stage.found, before))
    assert np.allclose(
        next(m for m in stage.chart.marks if isinstance(m, Cloud)).points,
        stage.found[:, :400],
        atol=1e-4,
    )

    user.type(side.form.editor("blur").lineEdit(), "0.1")
    user.choose(side.shape, "Spiral")
    assert (cloud_of(document.project.data), document.project.settings.rivalry.blur) == (
        "spiral",
        0.1,
    )
    user.wait(lambda: "real" in stage.legend.text and "covered" not in stage.legend.text)

    user.expect(QInputDialog, lambda dialog: dialog.accept())
    user.expect_file(tmp_path / "made.csv")
    user.click(side.save)
    assert pd.read_csv(tmp_path / "made.csv").shape == (1000, 2)

    generator = document.project.network.generator
    document.edit_network("Cut", lambda n: graph.disconnect(n, [generator.links[0].ends]))
    user.wait(lambda: "Nothing leads from “Noise”" in stage.chart.message)


def test_open_data_is_imitated_undoably(user):
    document = user.document
    for project in document.project, propose(pictures(), []):
        document.edit("Open", lambda _, project=project: project)
        stage = stage_after(user, "subject-imitate")
        assert len(stage.found) == project.data.preparation.values
        assert not (
            document.project.problems or user.window.commands["subject-imitate"].isEnabled()
        )
        document.undo_stack.undo()
        assert document.project is project
    assert stage.sheets.generated.shape[1:] == stage.sheets.real.shape[1:] == (1, 4, 4)
