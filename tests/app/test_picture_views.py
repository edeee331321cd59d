from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from support.albums import model_of
from support.graphs import dense
from support.shaped import conv

from neuroloom.app.document import Selection
from neuroloom.app.subjects.pictures import PAGES
from neuroloom.app.text import decimals
from neuroloom.app.theme import DARK
from neuroloom.engine.analysis.pictures import album
from neuroloom.engine.analysis.pictures.kernels import PRESETS
from neuroloom.engine.layers.pictures import GlobalPooling, MaxPooling
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network import edits
from neuroloom.engine.project.model import Model

DIGITS = {"shape": (1, 28, 28), "classes": "0123456789"}


def settled(user, view):
    user.wait(lambda: not (view.errand.busy or view._missed))
    view.easel.repaint()
    return view


def tab(user, title):
    views = user.window.parts.views
    if title == "Training":
        views.setCurrentIndex(0)
        return settled(user, views.stage.current)
    view = views.pages.views[title]
    views.setCurrentWidget(view.parentWidget())
    return settled(user, view)


def click_spot(user, view, words):
    spot = next(spot for spot in view.easel.spots if spot.help.startswith(words))
    user.click(view.easel, spot.box.center().toPoint())
    settled(user, view)


def test_the_stage_the_features_and_the_mistakes_follow_the_user(user):
    document = user.document
    document.open(model_of(conv(2), MaxPooling(), Flatten()))
    stage = tab(user, "Training")
    first = stage.found.row
    user.click(stage._browsers[1])
    assert settled(user, stage).found.row == document.row > first
    click_spot(user, stage, "b:")
    assert "Saliency of b" in stage.easel.words

    features = tab(user, "Features")
    assert "54 weights. A dense layer would need 31,104." in features.easel.words
    document.select(Selection(layers=frozenset({3})))
    assert [each.features.layer.id for each in settled(user, features).found] == [3]

    mistakes = tab(user, "Mistakes")
    second = mistakes.found.worst[1]
    click_spot(user, mistakes, f"Picture {second.row + 1}:")
    assert settled(user, mistakes.stage).found.row == document.row == second.row
    assert "Draw" not in user.window.parts.views.pages.views


def test_the_kernel_is_placed_typed_and_undone(user):
    document = user.document
    document.open(model_of(conv(2, side=5), Flatten(), shape=(1, 10, 10)))
    view = tab(user, "Kernel")
    learned, box = view.found.kernel, view.working.source_box
    user.click(view.easel, (box.topLeft() + (box.bottomRight() - box.topLeft()) * 0.35).toPoint())
    user.bot.keyClick(view.easel, Qt.Key.Key_Right)
    assert view.place == (3, 4)
    assert f"= {decimals(view.found.outputs[3, 4], 3)}" in settled(user, view).easel.words

    user.click(view.presets["Sharpen"])
    sharpen = np.pad(PRESETS["Sharpen"], 1)
    assert np.array_equal(settled(user, view).found.kernel[0], sharpen)
    for typed in ("nonsense", "1e99", "-1/4"):
        user.click(view.easel, view.working.cell(view.working.kernel_box, 1).center().toPoint())
        user.type(view.editor, typed)
    assert settled(user, view).found.kernel[0, 0].tolist() == [0, -0.25, 0, 0, 0]
    document.undo_stack.undo()
    assert np.array_equal(settled(user, view).found.kernel[0], sharpen)
    document.undo_stack.undo()
    assert np.array_equal(settled(user, view).found.kernel, learned)

    user.click(view.slider)
    user.wait(lambda: (0, 1) < view.place < (3, 0))


def test_a_preset_replaces_all_that_a_free_kernel_has_learned(user):
    document = user.document
    document.open(model_of(Flatten(), shape=(1, 10, 10)))
    view = tab(user, "Kernel")
    click_spot(user, view, "Adds a convolution")
    user.click(view.frozen, QPoint(6, view.frozen.height() // 2))
    trainer = document.project.trainer(document.run)
    trainer.advance(3)
    document.open(Model(document.project, trainer.snapshot()))
    learned = tab(user, "Kernel").found.kernel
    assert not np.allclose(learned, PRESETS["Horizontal edge"])
    user.click(view.presets["Horizontal edge"])
    assert np.array_equal(settled(user, view).found.kernel[0], PRESETS["Horizontal edge"])
    document.undo_stack.undo()
    assert np.array_equal(settled(user, view).found.kernel, learned)


def test_a_model_without_rows_reads_a_drawing(user):
    user.document.open(model_of(Flatten(), **DIGITS).without_rows())
    pad = tab(user, "Draw")
    corner = pad.box.topLeft().toPoint() + QPoint(20, 20)
    user.drag(pad.easel, corner, pad.easel, corner + QPoint(0, 40))
    seen, shares = settled(user, pad).found
    assert (seen[0, 5:24, 14] == 255).all()
    assert shares.sum() == pytest.approx(1)
    user.drag(pad.easel, corner, pad.easel, corner + QPoint(40, 0))
    user.bot.keySequence(user.window.focusWidget(), "Ctrl+Z")
    assert len(pad.strokes) == 1
    user.click(pad.clearer)
    assert settled(user, pad).found is None


def test_an_autoencoder_decodes_the_pointer_and_sees_what_is_erased(user):
    document = user.document
    document.open(model_of(Flatten(), dense(2), target="picture"))
    view = tab(user, "Latent")
    user.click(view.chart.viewport(), view.chart.point_at(*view.found.points[4]))
    user.wait(lambda: view.decoded and view.decoded[1] == view.found.rows[4] == document.row)

    pad = tab(user, "Erase")
    whole, middle = pad.found[1], pad.box.center().toPoint()
    user.drag(pad.easel, middle, pad.easel, middle + QPoint(60, 0))
    damaged, restored = settled(user, pad).found
    assert not damaged[:, 4, 4:6].any()
    assert not np.array_equal(restored, whole)
    assert album.picture(document.project.data, document.row)[:, 4, 4:6].all()


def test_every_view_copes_with_odd_networks(user):
    plain = model_of(conv(2), Flatten(), classes="ab")
    loose = replace(plain.project, network=edits.disconnect(plain.project.network, [(0, 2)]))
    diverged = {name: np.float32(x * 1e38) for name, x in plain.run.weights.items()}
    user.document.set_theme(DARK)
    for model in (
        plain.without_rows(),
        Model(loose, plain.run),
        Model(plain.project, replace(plain.run, weights=diverged)),
        model_of(conv(2, side=9), GlobalPooling(), shape=(1, 1, 40), target="size"),
        model_of(conv(3), target="picture"),
    ):
        user.document.open(model)
        titles = [
            page.title for page in PAGES if page.place == "tab" and page.applies(model.project)
        ]
        for title in ("Training", *titles):
            view = tab(user, title)
            user.wait(lambda view=view: view.easel.words)


def test_the_menu_reaches_the_views_only_while_they_apply(user):
    actions, views = user.window.commands, user.window.parts.views
    assert not any(x.isEnabled() for name, x in actions.items() if name.startswith("pictures-"))
    user.document.open(model_of(conv(2), Flatten()))
    assert not actions["pictures-draw"].isEnabled()
    actions["pictures-blur"].trigger()
    assert views.pages.views["Kernel"].isVisible()
    assert user.document.project.network.layer(2).kernels[0].values[4] == 0.25
    actions["pictures-freeze"].trigger()
    assert not user.document.project.network.layer(2).kernels[0].frozen
    actions["pictures-forget"].trigger()
    assert not user.document.project.network.layer(2).typed


def test_nothing_of_the_last_data_is_shown_while_the_next_is_worked_out(user):
    document = user.document
    document.open(model_of(conv(2), Flatten()))
    view = tab(user, "Kernel")
    assert view.working
    document.open(model_of(conv(2), Flatten(), shape=(1, 10, 10)))
    user.window.parts.views.setCurrentWidget(view.parentWidget())
    assert view.found is None and view.working is None
    assert settled(user, view).working.slide.source.shape == (1, 10, 10)
