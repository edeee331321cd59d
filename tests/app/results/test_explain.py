from PySide6.QtCore import Qt

from neuroloom.app.theme import DARK
from neuroloom.engine import load


def test_a_click_on_a_column_shows_its_effect(desk_for, trained):
    desk = desk_for(trained("sold"), "Explain")
    view = desk.views.explanation
    assert desk.answer(view.inquiry).source.name == view.ranking.bars[0].name == "<b>x</b>"
    for line in (1, 2):
        desk.click(view.ranking, view.ranking.line_area(line).center().toPoint())
        name = view.ranking.bars[line].name
        desk.answer(view.inquiry, lambda found, name=name: found.source.name == name)
        assert view.column.currentText() == name
    assert not view.target.isVisible()


def test_the_effect_follows_the_target_and_the_theme(desk_for, trained, qtbot):
    desk = desk_for(trained("price", "weight"), "Explain")
    view = desk.views.explanation
    assert desk.answer(view.inquiry).target == "price"
    qtbot.keyClick(view.target.list, Qt.Key.Key_Down)
    desk.answer(view.inquiry, lambda found: found.target == "weight")
    desk.document.set_theme(DARK)
    assert view.ranking.bars[0].colour.name() == DARK.accent


def test_other_data_clears_it_and_undo_brings_it_back(desk_for, trained):
    desk = desk_for(trained("sold"), "Explain")
    view = desk.views.explanation
    desk.answer(view.inquiry)
    desk.document.edit("Change data", lambda _: load("example:iris").project, restart=True)
    assert not view.isVisible()
    assert "Press Play" in desk.views.explain.message.text()
    desk.document.undo_stack.undo()
    assert desk.answer(view.inquiry).source.name == "<b>x</b>"
