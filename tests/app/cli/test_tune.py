import pytest

from neuroloom.engine import load
from neuroloom.engine.search.search import Search

SETTLED = "--data iris.arff --epochs 6 --patience 0"
IRIS = f"tune {SETTLED} --workers 1"


def test_a_grid_reports_every_trial_and_saves_the_best(cli):
    line = f"{IRIS} --optimizer sgd --vary learning-rate=0,1/1000 --vary hidden=4/8,4 --l2 1"
    report = cli(f"{line} --json --out best.nloom").json
    trials, best = report["trials"], report["best"]
    assert trials[1]["settings"] == {"learning-rate": 0.1, "hidden": "8,4"}
    assert [each["score"] is None for each in trials] == [False, False, True, True]
    assert best in trials and best["epochs"] == 6 and not report["verdict"]["honest"]
    options = " ".join(f"--{name} {value}" for name, value in best["settings"].items())
    alone = cli(f"train {SETTLED} --optimizer sgd --l2 1 {options} --json --no-assess")
    assert alone.json["validation"] == pytest.approx(report["validation"], rel=1e-4)
    assert best["score"] == report["validation"]["accuracy"]
    saved = load("best.nloom")
    assert saved.run.epoch == 6 and not saved.project.data.table.rows


def test_without_vary_it_looks_for_a_good_network_and_keeps_to_the_options(cli):
    out = cli(f"{IRIS} --trials 3 --hidden 5 --test 0.2").out
    assert "3 trials" in out and "as is" in out and "Depth" not in out
    assert "30 test rows that played no part in training or choosing" in out


def test_an_interrupted_search_still_shows_its_trials(cli, monkeypatch):
    def interrupt(trial):
        raise KeyboardInterrupt

    run = Search.run
    monkeypatch.setattr(Search, "run", lambda self, progress: run(self, progress, interrupt))
    result = cli(f"{IRIS} --vary seed=1..1000000000 --method grid")
    assert result.status == 130 and "1 trial in" in result.out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--vary colour=1/2", "cannot be varied"),
        ("--vary l2=", "needs values"),
        ("--vary l2=1/2 --trials 0", "above 0"),
        ("--vary batch-norm=yes --batch-size 1 --out m.nloom", "at least 2 rows"),
        ("--vary l2=1/2 --out iris.arff", "iris.arff"),
    ],
)
def test_refusals(refused, options, words):
    assert words in refused(f"{IRIS} {options}")
