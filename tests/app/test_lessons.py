"""Each lesson's claim, on its own settings."""

from functools import cache

import numpy as np
import pytest

from softmax_core.diagnosis import diagnose, oscillates
from softmax_core.runs import Run
from softmax_lab.course import lessons
from softmax_lab.course.lessons import LESSONS
from softmax_lab.settings import Settings, View
from softmax_lab.ui.pages.derivation import COURSE_FORM

from .scenes import run_of


@cache
def runs(number):
    lesson = LESSONS[number]
    return [run_of(settings) for settings in lesson.runs(lesson.settings)]


def accuracies(number):
    return [run.curves.train_accuracy[-1] for run in runs(number)]


def test_the_default_run_keeps_moving_to_the_end():
    accuracy = run_of(Settings()).curves.train_accuracy[[1, 10, 100, 1000]]
    assert accuracy == pytest.approx([0.40, 0.63, 0.86, 0.93], abs=0.04)


def test_the_course_form_trains_calmly():
    run = run_of(COURSE_FORM)
    assert (np.diff(run.losses) < 0).all() and run.curves.train_accuracy[-1] > 0.9


def test_1_squared_error_loses_the_middle_class():
    squared, softmax = map(lessons.middle_recall, runs(1))
    assert squared <= 0.3 and softmax >= 0.97


def test_2_only_differences_matter():
    figures = lessons.score_figures(View())
    assert figures["probabilities"] == figures["shifted"] == "0.705, 0.259, 0.035"


def test_3_one_step_by_hand():
    (run,) = runs(3)
    assert run.losses == pytest.approx([3.2958, 2.9128], abs=5e-5)
    assert run.weights[1] == pytest.approx(0.1 * run.data.train.X)


def test_4_without_a_bias_the_borders_are_tied_to_the_origin():
    without, with_bias = accuracies(4)
    assert without < 0.66 and with_bias > 0.9


def test_5_one_rate_crawls_and_one_oscillates():
    small, good, large = runs(5)
    assert 0.8 < small.losses[-1] < 0.9 and good.losses[-1] < 0.5 and large.losses[-1] > 1.4
    assert [oscillates(run) for run in runs(5)] == [False, False, True]


def test_6_a_summed_loss_oscillates_on_more_points():
    few, many = runs(6)
    assert (few.objective.samples, many.objective.samples) == (30, 3000)
    assert (np.diff(few.losses) <= 0).all()
    assert np.mean(many.losses[1:] > 1.001 * many.losses[:-1]) > 0.3


def test_7_smaller_batches_get_further_in_one_pass():
    full, mini, single = map(lessons.loss_after_one_pass, runs(7))
    assert full > 0.95 and 0.6 < mini < 0.72 and single < 0.45


def test_8_weights_grow_for_ever_without_l2():
    free, held = ([lessons.weight_size(run, s) for s in (100, 1000, 10_000)] for run in runs(8))
    assert accuracies(8)[0] == 1
    assert free == pytest.approx([3.5, 5.2, 7.2], abs=0.3)
    assert held[1:] == pytest.approx([2.95, 2.95], abs=0.1)


def test_9_degree_2_goes_round():
    straight, curved = accuracies(9)
    assert straight < 0.45 and curved > 0.97


def test_10_standardising_mends_a_stretched_feature():
    raw, standardised = accuracies(10)
    assert raw < 0.7 and standardised > 0.92


def test_11_the_model_comes_close_to_the_best_rule():
    best, agreement = lessons.against_the_best(LESSONS[11].settings, runs(11)[0])
    assert 0.86 < best < 0.89 and agreement > 0.985


@pytest.mark.parametrize(
    ("number", "kind"),
    {
        1: "wrong_loss", 4: "no_bias", 5: "too_large", 6: "too_large", 7: "jitter",
        8: "separable", 9: "underfit", 10: "badly_scaled", 11: "converged",
    }.items(),
)  # fmt: skip
def test_the_diagnosis_that_comes_with_an_answer_agrees_with_the_lesson(number, kind):
    run = runs(number)[LESSONS[number].diagnosed]
    assert diagnose(run, lambda recipe: Run(run.data, recipe).advance()).kind == kind
