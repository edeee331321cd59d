import pytest

from neuroloom.engine import load

CHOICES = "--keep-na region --type shop=category"


@pytest.fixture(autouse=True)
def sales(write):
    rows = (f"{['EU', 'NA', 'AS'][n % 3]},{n % 4 + 1},{n * 1.5}" for n in range(36))
    write("t.csv", "region,shop,sales", *rows)


def test_describe_follows_the_choices(cli):
    region, shop, _ = cli(f"describe t.csv --json {CHOICES}").json["columns"]
    assert (region["missing"], shop["type"]) == (0, "category")


@pytest.mark.parametrize("start", ["", "first.nloom"])
def test_the_choices_reach_the_model_and_its_predictions(cli, write, start):
    cli("train --data t.csv --epochs 2 --no-assess --out first.nloom")
    cli(f"train {start} --data t.csv --epochs 2 --no-assess --out m.nloom {CHOICES}")
    assert {"region = NA", "shop = 4"} <= set(load("m.nloom").project.data.preparation.input_names)
    write("new.csv", "region,shop", "NA,1", "EU,9")
    result = cli("predict m.nloom new.csv")
    assert [row["note"] for row in result.rows] == ["", "shop: “9” is new to the model"]
    assert "missing" not in result.err.lower()


def test_mistyped_choices_are_named(cli, refused):
    assert "no column “regoin”" in cli("describe t.csv --keep-na regoin").out
    assert "number, category, date, text" in refused("describe t.csv --type shop=word")
