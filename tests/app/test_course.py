"""Each claim of the built-in course, on its slide's own settings."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from softmax_core.diagnosis import diagnose, oscillates
from softmax_core.runs import Run
from softmax_lab.course import measures
from softmax_lab.course.reading import built_in_course
from softmax_lab.course.slides import plain_text
from softmax_lab.course.worked_examples import noisy_line, two_class_curve
from softmax_lab.data.sources import load_data
from softmax_lab.scene.diagrams import pulls_on
from softmax_lab.scene.request import Entry, Request
from softmax_lab.settings import Settings
from softmax_lab.settings.link import read_link

from .scenes import run_of, whole_scene

COURSE = built_in_course()


@cache
def runs(name):
    slide = COURSE.get(name)
    assert slide.name == name
    return [run_of(settings) for settings in slide.runs(slide.settings, slide.view)]


def accuracies(name):
    return [run.curves.train_accuracy[-1] for run in runs(name)]


def losses(name):
    return [measures.mean_loss(run) for run in runs(name)]


def shown(link):
    """The slide's part of a link's Scene."""
    settings, view, bad_keys = read_link(link)
    assert bad_keys == []
    slide = COURSE.get(view.slide)
    entries = tuple(Entry(one, load_data(one)) for one in slide.runs(settings, view))
    return whole_scene(Request(entries, view, settings, slide=slide))["slide"]


def answer(link):
    return "".join(p for p in shown(f"{link}&stage=answer")["answer"] if isinstance(p, str))


def gap_to_the_optimum(run):
    best = Run(run.data, replace(run.recipe, optimizer="newton", start=())).advance()
    return run.losses[-1] - best.losses[-1]


def test_the_default_run_keeps_moving_to_the_end():
    accuracy = run_of(Settings()).curves.train_accuracy[[1, 10, 100, 1000]]
    assert accuracy == pytest.approx([0.40, 0.63, 0.86, 0.93], abs=0.04)


def test_a_long_step_zigzags_and_a_longer_one_climbs_out():
    def path(rate):
        steps = noisy_line().path(rate, 60)
        turns = np.diff(np.sign([step.gradient[0, 0] for step in steps[:8]]))
        return bool(turns.all()), bool(steps[-1].loss < steps[0].loss)

    calm, long = (COURSE.get(name).view.line_lr for name in ("descent", "overshoot"))
    assert (path(calm), path(long), path(0.02)) == ((False, True), (True, True), (True, False))


def test_squared_error_loses_the_middle_class():
    squared, softmax = map(measures.middle_recall, runs("regress"))
    assert squared <= 0.3 and softmax >= 0.97 and accuracies("largest")[0] > 0.97


def test_only_differences_matter():
    assert "(0.705, 0.259, 0.035)" in answer("slide=scores")
    assert "(0.705, 0.259, 0.035)" in answer("slide=shift")
    assert "1002, 1001, 999" in "".join(shown("slide=shift")["question"]).replace(",00", "00")


def test_an_answer_fits_its_temperature():
    expected = np.exp([1, 0.5, -0.5]) / np.exp([1, 0.5, -0.5]).sum()
    said = answer("slide=scores&temperature=2")
    assert "T = 2" in said and ", ".join(f"{p:.3f}" for p in expected) in said


def test_being_sure_and_wrong_costs_without_limit():
    _, costs = two_class_curve(np.array([-500.0, -5, 5]))
    assert costs == pytest.approx([500, 5.0067, 0.0067], abs=1e-4)


def test_the_drawn_pulls_add_up_to_one_step_by_hand():
    (run,) = runs("one-step")
    assert run.losses == pytest.approx([3.2958, 2.9128], abs=5e-5)
    assert run.weights[1] == pytest.approx(0.1 * run.data.train.X)
    assert np.array([pulls_on(k).sum(axis=0) for k in range(3)]) == pytest.approx(-run.gradients[0])


def test_each_arrow_points_towards_its_own_class():
    (run,) = runs("many-steps")
    X, y = run.data.train.X, run.data.train.y
    towards = np.array([X[y == k].mean(axis=0) - X.mean(axis=0) for k in range(3)])
    assert list((run.weights[-1][:, :2] @ towards.T).argmax(axis=1)) == [0, 1, 2]


def test_the_weights_by_hand_start_worse_than_training_ends():
    (run,) = runs("by-hand")
    hand = np.reshape(COURSE.get("by-hand").view.hand, (3, 3))
    assert run.objective.at(hand).loss > run.losses[-1]


def test_without_a_bias_the_borders_are_tied_to_the_origin():
    without, with_bias = accuracies("bias")
    assert without < 0.66 and with_bias > 0.9


def test_one_rate_crawls_and_one_oscillates():
    small, good, large = losses("rates")
    assert 0.8 < small < 0.9 and good < 0.5 and large > 1.4
    assert [oscillates(run) for run in runs("rates")] == [False, False, True]


def test_the_edge_is_just_below_its_slides_rate():
    settings = COURSE.get("edge").settings
    assert oscillates(runs("edge")[0])
    assert not oscillates(run_of(replace(settings, lr=settings.lr / 2)))


def test_different_starts_end_with_the_same_borders():
    assert np.ptp([run.losses[0] for run in runs("convex")]) > 1
    ends = np.array([run.weights[-1] - run.weights[-1].mean(axis=0) for run in runs("convex")])
    assert np.ptp(ends, axis=0).max() < 0.01


@pytest.mark.parametrize("name", ["sum-or-mean", "summed"])
def test_a_summed_loss_oscillates_on_more_points(name):
    few, many = runs(name)
    assert (np.diff(few.losses) <= 0).all()
    assert np.mean(many.losses[1:] > 1.001 * many.losses[:-1]) > 0.3


def test_the_run_that_fails_looks_it():
    (calm, failing), (low, high) = accuracies("sum-or-mean"), losses("sum-or-mean")
    assert failing < calm - 0.03 and high > 2 * low


def test_smaller_batches_get_further_in_one_pass():
    full, mini, single = map(measures.loss_after_one_pass, runs("stochastic"))
    assert full > 0.95 and 0.6 < mini < 0.72 and single < 0.45


def test_weights_grow_for_ever_without_l2():
    steps = 100, 1000, 10_000
    free, held = ([measures.weight_size(run, s) for s in steps] for run in runs("separable"))
    assert accuracies("separable")[0] == 1
    assert free == pytest.approx([3.5, 5.2, 7.2], abs=0.3)
    assert held[1:] == pytest.approx([2.95, 2.95], abs=0.1)


def test_degree_2_goes_round():
    straight, curved = accuracies("rings")
    assert straight < 0.45 and curved > 0.97


def test_standardising_mends_a_stretched_feature():
    raw, standardised = accuracies("standardise")
    assert raw < 0.7 and standardised > 0.92


def test_no_rate_gets_along_the_narrow_valley_but_one_crosses_the_bowl():
    settings = COURSE.get("narrow-valley").settings
    gaps = [gap_to_the_optimum(run_of(replace(settings, lr=lr))) for lr in np.logspace(-3, 1, 13)]
    assert min(gaps) > 0.05 and not oscillates(runs("narrow-valley")[0])
    assert gap_to_the_optimum(runs("round-bowl")[0]) < 0.001


def test_the_model_comes_close_to_the_best_rule():
    best, agreement = measures.against_the_best(
        COURSE.get("best-rule").settings, *runs("best-rule")
    )
    assert 0.86 < best < 0.89 and agreement > 0.985


def test_over_nine_digits_in_ten_are_right():
    assert runs("digits")[0].curves.test_accuracy[-1] > 0.9


@pytest.mark.parametrize(
    ("name", "index", "kind"),
    [
        ("regress", 0, "wrong_loss"), ("bias", 0, "no_bias"), ("rates", 2, "too_large"),
        ("sum-or-mean", 1, "too_large"), ("stochastic", 2, "jitter"), ("separable", 0, "separable"),
        ("rings", 0, "underfit"), ("standardise", 0, "badly_scaled"), ("best-rule", 0, "converged"),
    ],
)  # fmt: skip
def test_the_diagnosis_agrees_with_the_slide(name, index, kind):
    run = runs(name)[index]
    assert diagnose(run, lambda recipe: Run(run.data, recipe).advance()).kind == kind


@pytest.mark.parametrize(
    ("link", "claim"),
    [("slide=separable&spread=2&steps=100", "perfectly"), ("slide=standardise&stretch=1", "times")],
)
def test_a_what_if_keeps_the_figures_and_drops_the_claims(link, claim):
    assert claim in json.dumps(shown(link.split("&")[0]))
    assert claim not in json.dumps(shown(f"{link}&stage=answer"))
    assert re.search(r"\d\.\d", answer(link))


def test_every_slide_is_in_both_languages_with_no_result_typed_into_its_words():
    for slide in COURSE.slides:
        words = [slide.title, slide.question, slide.answer, slide.moral]
        for one in filter(None, [*words, *(formula.words for formula in slide.formulas)]):
            assert one.keys() == {"en", "zh"}, slide.name
            assert not re.search(r"\d\.\d|\d%", plain_text(one, "en") + plain_text(one, "zh"))


@pytest.mark.parametrize("term", ["logit", "one-hot", "cross-entropy", "epoch", "convex"])
def test_the_course_names_its_terms(term):
    said = (one for s in COURSE.slides for one in (s.moral, *(f.words for f in s.formulas)))
    assert any(term in plain_text(words, "en") for words in said)
