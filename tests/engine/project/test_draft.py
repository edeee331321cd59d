import pytest

from neuroloom.engine import Refusal
from neuroloom.engine.data.readers import ReadOptions, read_pasted
from neuroloom.engine.project.draft import Draft, retyped

TEXT = "size,rooms,note,price\n50,2,7,1.5\n80,3,n/a,2.5\n65,2,about 9,2.2\n90,4,5,3.1\n"


@pytest.fixture
def draft():
    return Draft.of("houses", read_pasted(TEXT, ReadOptions(types={"note": "category"})))


def test_the_users_choices_outlast_another_target_and_another_reading(draft):
    draft = draft.with_roles(["rooms"], "ignored").with_formula("size / rooms", "roomy")
    draft = draft.with_targets(["note"]).with_targets(["price"]).reread(draft.reading)
    assert "rooms" not in draft.recipe.inputs and "roomy" in draft.recipe.inputs


def test_a_formula_goes_when_its_column_no_longer_holds_numbers(draft):
    draft = draft.with_formula("size / rooms")
    reading = retyped(draft.reading, ReadOptions(types={"rooms": "category"}))
    assert reading.table["rooms"].labels == ("2", "3", "4")
    assert draft.reread(reading).recipe.formulas == ()


def test_retyping_to_numbers_names_what_is_lost(draft):
    reading = retyped(draft.reading, ReadOptions(types={"note": "number"}))
    assert [reading.table["note"].text(value) for value in reading.table["note"].values] == [
        "7",
        "",
        "",
        "5",
    ]
    assert "about 9" in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda draft: draft.with_formula("price / size"), "cannot use the target"),
        (lambda draft: draft.with_formula("size * 2", "rooms"), "already a column"),
        (lambda draft: draft.with_roles(["price"], "input"), "must be the target"),
    ],
)
def test_refusals(draft, edit, reason):
    with pytest.raises(Refusal, match=reason):
        edit(draft)
