import pytest
from PySide6.QtGui import QGuiApplication

from neuroloom.app.canvas import commands
from neuroloom.app.canvas.clipboard import MARK
from neuroloom.app.canvas.palette import PRESETS
from neuroloom.app.document import Selection
from neuroloom.engine import load
from neuroloom.engine.network import pruning

LAYER = '{"kind": "dense", "id": 5, "units": ["1"]}'


def special(units):
    return f'{{"layers": [{LAYER[:-1]}, "special": [{units}]}}]}}'


def linked(fields):
    layers = f"{LAYER}, {LAYER.replace('5', '6')}"
    return f'{{"layers": [{layers}], "links": [{{"source": 5, "target": 6, {fields}}}]}}'


@pytest.fixture(autouse=True)
def clipboard(qapp):
    yield QGuiApplication.clipboard()
    QGuiApplication.clipboard().clear()


def select(document, layers=(), links=()):
    document.select(Selection(frozenset(layers), frozenset(links)))


@pytest.mark.parametrize(
    ("layers", "chosen", "new"),
    [
        ((), (), {(3, 4), (4, 1)}),
        ((1,), (), {(3, 4), (4, 1)}),
        ((0,), (), {(0, 4), (4, 2)}),
        ((0,), ((2, 3),), {(2, 4), (4, 3)}),
    ],
)
def test_where_a_layer_is_added(document, links, layers, chosen, new):
    select(document, layers, chosen)
    commands.add_layer(document, PRESETS[0].layer)
    assert new < links()
    assert document.selection == Selection(frozenset({4}))


def test_an_added_layer_mends_a_gap_before_the_output(document):
    select(document, links=[(3, 1)])
    commands.delete(document)
    commands.add_layer(document, PRESETS[0].layer)
    assert not document.project.problems


def test_deleting_everything_keeps_the_two_ends(document, links):
    commands.select_all(document)
    commands.delete(document)
    assert links() == {(0, 1)}


def test_copied_layers_are_pasted_with_their_link_and_clear_of_the_rest(document, links):
    commands.select_all(document)
    commands.copy(document)
    commands.paste(document)
    network = document.project.network
    assert (4, 5) in links()
    assert document.selection.layers == {4, 5}
    assert abs(network.layer(4).position[1] - network.layer(2).position[1]) > 200


def test_a_cut_layer_comes_back(document):
    select(document, [2])
    commands.cut(document)
    commands.paste(document)
    assert document.project.network.layers[-1].name == "Hidden 1"


@pytest.mark.parametrize(
    "junk",
    [
        "",
        "[1]",
        '{"layers": []}',
        f'{{"layers": [{LAYER}, {LAYER}]}}',
        '{"layers": [{"kind": "dense", "units": ["1", "1"]}]}',
        '{"layers": [{"kind": "input", "units": ["1"]}]}',
        f'{{"layers": [{LAYER}], "links": [{{"source": 5, "target": 6}}]}}',
        f'{{"layers": [{LAYER}], "links": [{{"source": 5, "target": 5}}]}}',
        special('{"key": "9", "name": "h"}'),
        special('{"key": "1"}, {"key": "1", "off": true}'),
        special('{"key": "1", "bias": 1e300}'),
        special('{"key": "1", "activation": {"kind": "softmax"}}'),
        linked('"typed": [[["1", "9"], 1]]'),
        linked(
            '"frozen": {"usual": false, '
            '"exceptions": {"sources": ["9"], "targets": ["1"], "bits": "gA=="}}'
        ),
        linked('"present": {"usual": false}'),
        linked('"typed": []}, {"source": 5, "target": 6'),
    ],
)
def test_junk_on_the_clipboard_is_refused(document, clipboard, notices, junk):
    clipboard.setText(MARK + junk)
    commands.paste(document)
    assert len(notices) == 1
    assert not document.undo_stack.count()


def test_grow_and_connect_work_on_the_selection(document, links):
    select(document, [1, 2])
    commands.grow(document, 2)
    commands.connect_selected(document)
    assert document.project.network.layer(2).size == 6
    assert (2, 1) in links()


@pytest.mark.parametrize("layers", [(), (0,)])
def test_a_command_without_anything_to_work_on_says_so(document, notices, layers):
    select(document, layers)
    commands.delete(document)
    commands.cut(document)
    commands.grow(document, 1)
    commands.connect_selected(document)
    assert len(notices) == 4
    assert not document.undo_stack.count()


def test_a_pruned_link_whose_wires_are_restored_can_be_saved_and_opened(document, tmp_path):
    cuts = pruning.Ranking(document.project.network, document.run.weights).weakest(8)
    document.edit_network("Prune", lambda network: pruning.pruned(network, cuts))
    select(document, links=[link.ends for link in document.project.network.links])
    commands.restore_wires(document)
    assert pruning.missing(document.project.network) == 0
    document.model.save(tmp_path / "whole.nloom")
    assert load(tmp_path / "whole.nloom").project.network == document.project.network
