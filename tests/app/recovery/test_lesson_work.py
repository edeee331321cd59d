import errno
import os
import shutil
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox
from support.leftovers import left_behind

from neuroloom.app.document import Drafted, Notice
from neuroloom.app.memory import home
from neuroloom.app.recovery import drafts
from neuroloom.app.recovery.copies import Copy, leftovers, root
from neuroloom.app.recovery.leftovers import LeftoversDialog
from neuroloom.app.teaching.editor import Editor
from neuroloom.engine import load
from neuroloom.engine.basics import Refusal
from neuroloom.engine.lessons import course, saving
from neuroloom.engine.lessons.authoring.drafting import Draft
from neuroloom.engine.lessons.lesson import Question

Button = QMessageBox.StandardButton


def place_kept(rescue):
    copy = rescue.autosave.copy
    with copy._writing:
        sitting = (note := copy.note()) and copy.read(note)[1]
        return sitting and (sitting.index, sitting.answers)


def answer(user):
    user.click(user.window.lesson_panel.question.choices[0])


def writing(user, title):
    user.window.commands["make-lesson"].trigger()
    user.type((editor := user.window.findChild(Editor)).title, title)
    return editor


def full(descriptor):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_the_step_and_the_answers_are_in_the_copy(user, rescue):
    lessons = user.window.parts.lessons
    lessons.open("xor-by-hand")
    lessons.go(1)
    user.wait(lambda: place_kept(rescue) == (1, {}))
    answer(user)
    lessons.go(2)
    user.wait(lambda: place_kept(rescue) == (2, {1: 1}))
    assert user.window.parts.files.may_close()
    user.wait(lambda: not list(root().iterdir()))


def test_later_work_on_a_lesson_is_offered_back_after_an_older_copy(user, rescue):
    parts, banner = user.window.parts, user.window.banner
    parts.lessons.open("xor-by-hand")
    left_behind(model=user.document.latest, sitting=user.document.sitting)
    parts.lessons.go(1)
    answer(user)
    user.expect(LeftoversDialog, lambda dialog: user.click(dialog.recoverer))
    user.window.commands["recover"].trigger()
    assert not user.document.sitting.answers and "later work is set aside" in banner.text.text()
    user.click(banner.remedy)
    assert parts.files.may_close()
    parts.files.open("lesson:xor-by-hand")
    assert (user.document.sitting.index, user.document.sitting.answers) == (1, {1: 1})


def test_an_answer_is_asked_about_and_a_turned_page_is_not(user, tmp_path):
    parts = user.window.parts
    parts.lessons.open("xor-by-hand")
    user.expect_file(path := tmp_path / "hw.nloom")
    user.press("Ctrl+S")
    parts.lessons.go(1)
    assert parts.files.may_close()
    answer(user)
    user.expect_message(Button.Save)
    assert parts.files.may_close() and saving.read(path)[1].answers == {1: 1}


def test_an_answer_whose_place_cannot_be_written_is_asked_about(user):
    parts = user.window.parts
    home().mkdir(parents=True, exist_ok=True)
    (home() / "lessons").write_text("in the way")
    parts.lessons.open("tie")
    answer(user)
    user.expect_message(Button.Cancel)
    assert not parts.files.may_close()
    user.expect_message(Button.Cancel)
    parts.lessons.leave()
    assert user.document.sitting.answers


def test_a_draft_that_is_no_lesson_yet_comes_back_whole_and_its_project_is_written_once():
    question = Question("", 7, ("x" * 400, *"abcdef"))
    first = Draft.of(course.load("lesson:dying-relu")).capturing(0, load("example:xor"), True)
    draft = first.with_step(1, question=question, text="long " * 5000)
    copy, writer = Copy(), drafts.DraftWriter()
    writer.write(copy, Drafted(first, 0))
    (start,) = copy.folder.glob("*.start")
    writer.write(copy, Drafted(draft, 1))
    assert start.exists() and len(list(copy.folder.iterdir())) == 3
    found = drafts.read(copy, note := copy.note())
    assert found.index == 1 and replace(found.draft, projects=draft.projects) == draft
    assert list(found.draft.projects) == ["start-1"]
    (copy.folder / note.draft).write_bytes(b"damaged")
    with pytest.raises(Refusal, match="The copy stays"):
        drafts.read(copy, note)


def test_a_draft_is_kept_offered_and_given_up(user, rescue):
    editor, copy = writing(user, "Week 1"), rescue.drafts.copy
    user.wait(lambda: (note := copy.note()) and note.title == "Week 1")
    with copy._writing:
        shutil.copytree(copy.folder, Copy().folder)
    user.type(editor.title, "Another")
    user.expect(LeftoversDialog, lambda dialog: user.click(dialog.recoverer))
    user.expect_message(Button.Discard)
    user.window.commands["recover"].trigger()
    user.settle()
    assert editor.title.text() == "Week 1" and editor.isWindowModified() and not leftovers()
    assert rescue.drafts.copy.note().title == "Week 1"
    user.expect_message(Button.Discard)
    editor.close()
    user.wait(lambda: not list(root().iterdir()))


def test_the_editor_says_when_its_draft_has_no_copy(user, rescue, monkeypatch):
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        editor = writing(user, "Week 1")
        user.wait(editor.risk.isVisible)
    user.wait(editor.risk.isHidden)
    user.expect_message(Button.Discard)
    editor.close()


def test_the_warning_stands_for_as_long_as_it_is_true(user, rescue, monkeypatch):
    banner = user.window.banner
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        user.document.edit_settings("Rate", learning_rate=0.5)
        user.wait(banner.isVisible)
        user.document.noticed.emit(Notice("Something else."))
        for rate in (0.25, 0.125):
            user.document.edit_settings("Rate", learning_rate=rate)
            assert banner.isVisible() and "No recovery copy" in banner.text.text()
    user.wait(banner.isHidden)


def test_the_offer_outlasts_edits_and_returns_for_the_rest(user, rescue):
    banner = user.window.banner
    left_behind("old"), left_behind("new")
    rescue.offer()
    user.document.edit_settings("Rate", learning_rate=0.125)
    user.expect(LeftoversDialog, lambda dialog: user.click(dialog.recoverer))
    user.expect_message(Button.Discard)
    user.click(banner.remedy)
    assert "Recovered “new”" in banner.text.text()
    user.document.edit_settings("Rate", learning_rate=0.125)
    assert banner.isVisible() and "kept: “old”" in banner.text.text()
