import re
import tomllib
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from string import Formatter

import numpy as np
import pytest

from benchmarks.diagnosis import CLAIMS, Judge, judged
from softmax_core.datasets import THREE_POINTS, Dataset, Layout, Split, classic_table
from softmax_core.diagnosis import diagnose, diagnosing, oscillates, racing_rates
from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import drain, optimum
from softmax_core.training import OPTIMIZERS

pytestmark = pytest.mark.filterwarnings("error")

TEXT = Path(__file__).parents[2] / "softmax_lab" / "text"
CATALOGUES = {
    lang: tomllib.loads((TEXT / lang / "diagnosis.toml").read_text(encoding="utf-8"))
    for lang in ("en", "zh")
}


@cache
def trainer(data):
    split = data.generate() if isinstance(data, Layout) else data
    return cache(lambda recipe: Run(split, recipe).advance())


def diagnosed(data, recipe):
    """A diagnosis, checked for being fit to show and to apply."""
    trial = trainer(data)
    found = diagnose(trial(recipe), trial)
    assert np.isfinite(list(found.figures.values())).all()
    for texts in CATALOGUES.values():
        assert len(texts["diagnosis"][found.kind].format(**found.figures)) <= 135
    cured = replace(recipe, **found.remedy)
    assert all(getattr(recipe, key) != new for key, new in found.remedy.items())
    assert 1e-5 <= cured.lr <= 100 and 1 <= cured.steps <= 100_000 and cured.degree <= 3
    assert "lr" not in found.remedy or not cured.changes
    return found


def without_test_set(data):
    return Split(data, data.rows(np.arange(0)))


THREE = without_test_set(THREE_POINTS)
SUMMED = Recipe(lr=0.001, reduction="sum")
APART = Layout("circle", spread=0.4, points=30)

VERDICTS = [
    (Layout(), Recipe(), "falling"),
    (Layout("line", spread=0.7), Recipe(0.05, 500, loss="squared"), "wrong_loss"),
    (THREE, Recipe(steps=1, bias=False, reduction="sum"), "falling"),
    (Layout(), Recipe(bias=False), "no_bias"),
    (Layout(spread=1.2), Recipe(0.003, 300), "too_small"),
    (Layout(spread=1.2), Recipe(0.3, 300), "falling"),
    (Layout(spread=1.2), Recipe(3, 300), "too_large"),
    (Layout(spread=1.2, points=10), SUMMED, "falling"),
    (Layout(spread=1.2, points=1000), SUMMED, "too_large"),
    (Layout(), Recipe(steps=150, optimizer="minibatch"), "falling"),
    (Layout(), Recipe(steps=1500, optimizer="sgd"), "jitter"),
    (APART, Recipe(0.5, 10_000), "separable"),
    (APART, Recipe(0.5, 10_000, l2=0.01), "converged"),
    (Layout("rings"), Recipe(steps=2000), "underfit"),
    (Layout("rings"), Recipe(steps=2000, degree=2), "falling"),
    (Layout(stretch=100), Recipe(), "badly_scaled"),
    (Layout(stretch=100), Recipe(standardise=True), "falling"),
    (Layout("circle", spread=1.2, points=1000), Recipe(0.5, 300), "converged"),
    (Layout(), Recipe(loss="squared"), "diverged"),
    (Layout(stretch=1000), Recipe(loss="squared"), "diverged_badly_scaled"),
    (Layout(spread=3, points=30_000), Recipe(1e-5, 30, reduction="sum"), "too_large_for_sum"),
    (Layout(), Recipe(10, optimizer="minibatch"), "too_large"),
    (Layout(), Recipe(changes=((500, 30.0),)), "too_large"),
    (Layout(imbalance=3), Recipe(optimizer="newton", l2=10), "strong_l2"),
    (Layout(), Recipe(3), "too_large"),  # calm for most steps, with a leap now and then
    (Layout(), Recipe(optimizer="newton"), "converged"),
    (Layout("moons", 2, spread=0.3), Recipe(optimizer="newton", degree=2), "underfit_curved"),
    (Layout(points=8, spread=1.5), Recipe(optimizer="adam", degree=3, standardise=True), "overfit"),
    (Layout(), Recipe(optimizer="newton", degree=3), "overfit"),  # a few points carry the rise
    (Layout(spread=1.5), Recipe(degree=3), "uneven_inputs"),
    (Layout("line"), Recipe(100), "bold_rate"),
    (Layout("line", seed=1), Recipe(optimizer="newton"), "partly_separable"),
]


@pytest.mark.parametrize(("data", "recipe", "kind"), VERDICTS)
def test_a_run_gets_the_verdict_that_a_teacher_would_give(data, recipe, kind):
    assert diagnosed(data, recipe).kind == kind


def test_independent_judges_agree_on_random_settings():
    outcomes = [judged(seed) for seed in range(50_000, 50_014)]
    assert [o for o in outcomes if not o.right or o.helps is False or o.overlooked] == []
    assert len({outcome.kind for outcome in outcomes} - {"neutral"}) >= 5


@cache
def example(kind):
    """The judge of the first run above with this verdict."""
    return next(Judge(data, recipe) for data, recipe, its in VERDICTS if its == kind)


@pytest.mark.parametrize("kind", sorted(set(CLAIMS) - {"falling"}))
def test_every_judge_can_fail(kind):
    faulty, healthy = example(kind), example("falling")
    assert CLAIMS[kind](faulty) and not CLAIMS[kind](healthy)
    assert CLAIMS["falling"](healthy) and not CLAIMS["falling"](faulty)


@pytest.mark.parametrize("batch", [1, 4, 10])
@pytest.mark.parametrize("lr", [0.03, 0.1])
def test_the_noise_of_batches_is_not_too_large(batch, lr):
    recipe = Recipe(lr, optimizer="minibatch", batch=batch)
    assert np.mean(np.diff(trainer(Layout())(recipe).losses) > 0) > 0.2
    assert diagnosed(Layout(), recipe).kind in ("falling", "jitter")


def test_a_class_with_rates_of_their_own_shares_a_few_trials():
    train, asked = trainer(Layout()), set()

    def trial(recipe):
        asked.add(recipe)
        return train(recipe)

    kinds = {diagnose(train(Recipe(lr)), trial).kind for lr in np.geomspace(1e-5, 100, 15)}
    assert {"too_small", "falling", "too_large"} <= kinds
    assert len(asked) <= 6


def test_more_steps_stay_within_the_budget(monkeypatch):
    monkeypatch.setattr("softmax_core.diagnosis.checks.BUDGET", 2500 * 300 * 3)
    assert diagnosed(Layout(), Recipe()).remedy == {"steps": 2500}
    assert diagnosed(Layout(), Recipe(steps=2000)).remedy == {}


def test_large_data_is_judged_without_trials_on_all_of_it():
    run = trainer(Layout("rings", points=20_000))(Recipe(steps=20))
    found = diagnose(run, lambda recipe: pytest.fail(f"trained {recipe} on all the data"))
    assert (found.kind, found.remedy["degree"]) == ("underfit", 2)


def table(X, y, classes=3):
    X = np.array(X, float)
    return Dataset(X, np.array(y), tuple("abc"[:classes]), tuple("uv"[: X.shape[1]]))


AWKWARD = {
    "three points": THREE,
    "one point": without_test_set(table([[1, 2]], [0], 2)),
    "all zero": without_test_set(table([[0, 0]] * 4, [0, 1, 0, 1], 2)),
    "one feature": Split(table([[1], [2], [3], [4]], [0, 1, 0, 2]), table([[2]], [1])),
    "missing class": Split(table([[0, 1], [1, 0]], [0, 2]), table([[1, 1]] * 30, [1] * 30)),
    "huge": without_test_set(table([[1e9, 1e-6], [2e9, 3e-6], [3e9, 2e-6]], [0, 1, 0], 2)),
}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gets_a_sentence_and_a_race(name, optimizer):
    random = np.random.default_rng(list(map(ord, name + optimizer)))
    for _ in range(4):
        recipe = Recipe(
            lr=float(random.choice([1e-5, 0.1, 100])),
            steps=int(random.choice([1, 2, 30])),
            optimizer=optimizer,
            changes=((1, 0.5),) * int(random.integers(2)),
            bias=bool(random.integers(2)),
            reduction=str(random.choice(["mean", "sum"])),
            l2=float(random.choice([0, 10])),
            standardise=bool(random.integers(2)),
            degree=int(random.choice([1, 3])),
            loss=str(random.choice(["softmax", "squared"])),
        )
        diagnosed(AWKWARD[name], recipe)
        trial = trainer(AWKWARD[name])
        small, good, large = drain(racing_rates(trial(recipe), trial))
        assert 1e-5 <= small <= good <= large <= 100


@pytest.mark.parametrize("optimizer", ["gd", "minibatch", "sgd", "momentum", "adam"])
def test_the_race_has_a_crawler_a_winner_and_a_bouncer(optimizer):
    layout, recipe = Layout(spread=1.2), Recipe(steps=300, optimizer=optimizer)
    trial = trainer(layout)
    rates = drain(racing_rates(trial(recipe), trial))
    assert rates == drain(racing_rates(trial(replace(recipe, lr=7)), trial))
    small, good, large = (trial(replace(recipe, lr=lr)).losses for lr in rates)
    assert good[-50:].mean() < small[-50:].mean() - 0.1
    assert good.max() < 1.25 * good[0] and large.max() > 1.5 * large[0]


def test_the_languages_say_the_same_things():
    def fields(text):
        return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}

    english, chinese = CATALOGUES["en"], CATALOGUES["zh"]
    of_tables = "few_columns", "falling_no_floor", "jitter_no_floor"  # the sweep has no tables
    assert set(english["diagnosis"]) == {*CLAIMS, *of_tables, "neutral"}
    for section, texts in english.items():
        assert texts.keys() == chinese[section].keys()
        for kind, text in texts.items():
            assert fields(text) == fields(chinese[section][kind])
            assert not re.search("[a-z]{2}", re.sub("{.*?}|softmax", "", chinese[section][kind]))
    for kind, text in english["diagnosis"].items():
        small, large = kind == "too_small", kind in ("too_large", "too_large_for_sum", "diverged")
        assert ("too small" in text) == ("过小" in chinese["diagnosis"][kind]) == small
        assert ("too large" in text) == ("过大" in chinese["diagnosis"][kind]) == large


def test_l2_is_offered_only_where_training_would_reach_its_minimum():
    assert diagnosed(APART, Recipe(0.5, 10_000)).remedy == {"l2": 0.01}
    layout = Layout("line", spread=0.2, imbalance=20, stretch=30)
    stretched = diagnosed(layout, Recipe(0.002, 30_000))
    assert (stretched.kind, stretched.remedy) == ("separable", {})


def test_a_remedy_holds_only_what_changes():
    assert diagnosed(Layout(stretch=100), Recipe()).remedy == {"lr": 3.0, "standardise": True}
    assert diagnosed(Layout(), Recipe(0.3, changes=((500, 30.0),))).remedy == {"changes": ()}


@pytest.mark.parametrize("stretch", [30, 100, 1000])
def test_a_stretch_is_quoted_as_it_was_set(stretch):
    assert diagnosed(Layout(stretch=stretch), Recipe()).figures == {"ratio": stretch}


@pytest.mark.parametrize("lr", [2, 3, 5, 10])
def test_a_lower_rate_ends_below_the_run_that_it_mends(lr):
    trial, found = trainer(Layout()), diagnosed(Layout(), Recipe(lr))
    mended = trial(replace(Recipe(lr), **found.remedy))
    assert found.kind == "too_large" and not oscillates(mended)
    assert mended.losses[-1] < trial(Recipe(lr)).losses[-1]


def test_iris_has_no_lowest_loss_to_quote():
    iris = classic_table("iris")
    X, names = iris[["petal length (cm)", "petal width (cm)"]], iris["species"]
    data = without_test_set(table(X, np.unique(names, return_inverse=True)[1]))
    trial, newton = trainer(data), Recipe(optimizer="newton")
    found = diagnosed(data, newton)
    assert drain(optimum(trial(newton), trial)) is None
    assert (found.kind, list(found.figures)) == ("partly_separable", ["loss"])
    assert diagnosed(data, replace(newton, **found.remedy)).kind == "converged"


@pytest.mark.parametrize("optimizer", ["gd", "minibatch", "momentum", "adam"])
@pytest.mark.parametrize("seed", range(3))
def test_the_largest_rate_of_a_race_loses_or_is_explained(seed, optimizer):
    layout, recipe = Layout("line", seed=seed), Recipe(optimizer=optimizer)
    trial = trainer(layout)
    _, good, large = (replace(recipe, lr=lr) for lr in drain(racing_rates(trial(recipe), trial)))
    wins = trial(large).losses[-1] < trial(good).losses[-1]
    assert wins == (diagnosed(layout, large).kind == "bold_rate")


@pytest.mark.parametrize(
    ("layout", "recipe", "expected"),
    [
        (Layout(spread=1.2), Recipe(0.3, 300), False),
        (Layout(spread=1.2), Recipe(3, 300), True),
        (Layout(spread=1.2, points=1000), SUMMED, True),
        (Layout(), Recipe(1), False),  # a rough start
        (Layout(), Recipe(loss="squared"), True),
        (Layout(), Recipe(optimizer="newton"), False),
        (Layout(), Recipe(steps=150, optimizer="minibatch"), False),
        (Layout(), Recipe(steps=1500, optimizer="sgd"), False),
        (Layout(), Recipe(3, optimizer="minibatch"), True),
        (Layout(points=20_000), Recipe(steps=1500, optimizer="sgd"), False),
        (Layout(points=20_000), Recipe(3, optimizer="minibatch"), True),
    ],
)
def test_oscillation_is_seen_in_a_whole_run_and_in_its_first_third(layout, recipe, expected):
    run = trainer(layout)(recipe)
    assert oscillates(run) == oscillates(run.until(run.last_step // 3)) == expected


def test_a_run_that_has_not_begun_does_not_oscillate():
    assert not oscillates(Run(THREE, Recipe()))


@pytest.mark.parametrize(
    ("lr", "kind"), [(1e-4, "too_small"), (0.02, "falling"), (10, "too_large")]
)
def test_a_run_that_measures_few_of_its_steps_gets_its_verdict(lr, kind):
    layout, recipe = Layout(points=20_000), Recipe(lr, optimizer="minibatch")
    assert np.isnan(trainer(layout)(recipe).losses).mean() > 0.5
    assert diagnosed(layout, recipe).kind == kind


def test_diagnoses_that_take_turns_on_shared_trials_find_the_same(monkeypatch):
    monkeypatch.setattr("softmax_core.runs.references.SLICE", -1)  # one step a turn
    layout = Layout(stretch=100)
    run, start = trainer(layout)(Recipe(steps=50)), cache(partial(Run, layout.generate()))
    first, second = diagnosing(run, start), diagnosing(run, start)
    for _ in range(100):
        assert next(first) is None and next(second) is None
    assert drain(first) == drain(second) == diagnosed(layout, Recipe(steps=50))


def test_a_run_that_no_model_could_clearly_beat_needs_one_trial():
    trial, asked = trainer(Layout("circle")), []
    found = diagnose(trial(Recipe()), lambda recipe: asked.append(recipe) or trial(recipe))
    assert found.kind == "falling"
    assert [(recipe.optimizer, recipe.degree) for recipe in asked] == [("newton", 1)]
