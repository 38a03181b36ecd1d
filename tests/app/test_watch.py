"""`watch`, with no notebook around it."""

import base64
import gzip
import html
import json
import re
import subprocess
import sys
import time
import traceback

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_iris, load_wine, make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.harness import ROOT
from softmax_core.datasets import Layout
from softmax_core.runs import Recipe, Run
from softmax_lab import watch

from .gradients import mean, naive, softmax, summed
from .scenes import unpacked

X, y = make_blobs(60, cluster_std=3, random_state=1)
INPUTS, TARGETS = np.column_stack([X, np.ones(len(X))]), np.eye(3)[y]
DIGITS = load_digits(return_X_y=True)


def scene_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def scene_of(watched):
    packed = re.search(r"atob\('(.*?)'\)", html.unescape(watched._repr_html_()))[1]
    return scene_in(gzip.decompress(base64.b64decode(packed)).decode())


def own_loop(steps=30, lr=0.05):
    history = [np.zeros((3, 3))]
    for _ in range(steps):
        history.append(history[-1] - lr * mean(history[-1], INPUTS, TARGETS))
    return history


def test_it_trains_with_numpy_and_no_streamlit():
    program = """import sys
from softmax_lab import check_gradient, watch
watch([[0, 1], [1, 0]], ["a", "b"])._repr_html_()
print(*{"streamlit", "pandas", "sklearn"} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b""


def test_its_optimum_and_test_loss_are_scikit_learns():
    iris = load_iris(as_frame=True)
    features, names = iris.data, iris.target_names[iris.target]
    test = features[1::2], names[1::2]
    run = watch(features[::2], names[::2], test=test, optimizer="newton", l2=0.01).run
    theirs = LogisticRegression(C=1 / 0.75, tol=1e-12, solver="newton-cholesky")
    theirs.fit(features[::2], names[::2])
    assert_allclose(run.weights[-1][:, :-1], theirs.coef_, atol=1e-6)
    assert_allclose(run.curves.test_loss[-1], log_loss(test[1], theirs.predict_proba(test[0])))
    assert run.data.train.feature_names == tuple(features.columns)
    assert run.data.train.class_names == tuple(theirs.classes_)


@pytest.mark.parametrize(
    ("features", "labels", "names"),
    [
        (X.tolist(), (y + 9).tolist(), ("9", "10", "11")),
        (X, y[:, None] * 1.0, ("0", "1", "2")),
        (pd.DataFrame(X).convert_dtypes(), pd.Series(y).astype("Int64"), ("0", "1", "2")),
        (pd.DataFrame(X), pd.Categorical.from_codes(y, ["乙", "猫", "甲"]), ("乙", "猫", "甲")),
        (X, [("a", 1, 2.5)[k] for k in y], ("a", "1", "2.5")),
    ],
)
def test_any_container_and_any_labels_give_the_same_run(features, labels, names):
    run = watch(features, labels, steps=20).run
    assert run.data.train.class_names == names
    assert_array_equal(run.weights, watch(X, y, steps=20).run.weights)


def test_a_rate_may_come_from_numpy():
    runs = [watch(X, y, lr=lr, steps=np.int64(5)).run for lr in np.logspace(-2, -1, 2)]
    assert [run["title"] for run in scene_of(watch(runs))["runs"]] == [
        "A · α = 0.01",
        "B · α = 0.1",
    ]


def test_the_picture_is_the_map_the_wheel_or_the_weight_images():
    def first(*data):
        return scene_of(watch(*data, steps=5))["runs"][0]

    assert first(X, y)["map"] and first(pd.Series(X[:, 0], name="size"), y)["map"]
    assert first(*load_wine(return_X_y=True))["wheel"]["side"] == 0
    assert first(*DIGITS)["wheel"]["side"] == 8
    assert first(np.random.default_rng(0).random((60, 3, 3)), y)["wheel"]["side"] == 3


def test_the_diagnosis_says_what_to_type_and_that_helps():
    wine = load_wine(return_X_y=True)
    words = scene_of(watched := watch(*wine))["words"]
    assert "badly scaled" in words["verdict"] and "standardise=True" in words["hint"]
    remedy = eval(f"dict({words['hint'].removeprefix('Try ').removesuffix('.')})")
    assert watch(*wine, **remedy).run.losses[-1] < 0.1 < watched.run.losses[-1]


@pytest.mark.parametrize("optimizer", ["gd", "minibatch", "sgd", "momentum", "adam"])
@pytest.mark.parametrize(("gradient", "reduction"), [(mean, "mean"), (summed, "sum")])
def test_a_right_gradient_gives_our_run(optimizer, gradient, reduction):
    recipe = {"optimizer": optimizer, "reduction": reduction, "l2": 0.1, "batch": 7, "lr": 1e-4}
    watched = watch(X, y, gradient=gradient, steps=40, **recipe)
    theirs, ours = watched.runs
    assert_allclose(theirs.weights, ours.weights, atol=1e-9)
    assert theirs.differs_at is None


def test_a_wrong_gradient_is_followed_and_the_true_loss_shown():
    watched = watch(X, y, gradient=lambda *a: -mean(*a), steps=9, lr=0.01, lang="zh")
    theirs, ours = watched.runs
    assert ours.losses[-1] < np.log(3) < theirs.losses[-1]
    assert_allclose(theirs.losses[-1], log_loss(y, softmax(INPUTS @ theirs.weights[-1].T)))
    scene = scene_of(watched)
    assert "第 0 步" in scene["words"]["verdict"]
    assert [run["title"] for run in scene["runs"]] == ["A · 你的实现", "B · 参考实现"]


def test_they_get_copies_in_the_textbooks_shapes_once_a_step():
    seen = []

    def vandal(W, X, Y):
        seen.append((W.shape, X.copy(), Y.copy()))
        gradient = mean(W, X, Y)
        W[:], X[:], Y[:] = 7, 7, 7
        return gradient

    theirs, ours = watch(X, y > 0, gradient=vandal, steps=5).runs
    assert_allclose(theirs.weights, ours.weights, atol=1e-12)
    assert len(seen) == 6 and seen[-1][0] == (3, 2)
    assert_array_equal(seen[-1][1], INPUTS)
    assert_array_equal(seen[-1][2], np.eye(2)[1 * (y > 0)])


def test_their_exception_reaches_them_at_their_own_line():
    def fragile(W, X, Y):
        return {}["key"] if W.any() else mean(W, X, Y)

    with pytest.raises(KeyError, match="called at step 1,") as caught:
        watch(X, y, gradient=fragile)
    assert [frame.name for frame in traceback.extract_tb(caught.tb)][1:] == ["fragile"]


def test_a_history_is_replayed_and_raced_if_a_rate_is_given():
    history = own_loop()
    (replay,) = watch(X, y, history=iter(history)).runs
    assert_array_equal(replay.weights, np.transpose(history, (0, 2, 1)))
    assert_allclose(replay.losses, [log_loss(y, softmax(INPUTS @ W)) for W in history])
    replay, ours = (raced := watch(X, y, history=np.array(history[5:]), lr=0.05)).runs
    assert_allclose(ours.weights, replay.weights, atol=1e-12)
    assert "At step 25," in scene_of(raced)["words"]["verdict"]
    assert_allclose(watch(X, y, start=history[5], lr=0.05, steps=25).run.weights, ours.weights)


def test_a_long_history_on_much_data_is_measured_only_where_it_is_kept():
    history = np.linspace(0, 1, 3001)[:, None, None] * np.eye(3)
    run = watch(*make_blobs(12_000, random_state=0), history=history).run
    assert run.last_step == 3000 and np.isfinite(run.losses).sum() == len(run.steps) < 220


def test_a_history_that_blows_up_ends_there():
    run = watch(X, y, history=[10.0**power * np.eye(3) for power in range(60)]).run
    assert run.diverged and run.last_step < 15


def test_runs_are_watched_finished_unstarted_or_stopped():
    data = Layout(points=10).generate()
    done, fresh = Run(data, Recipe(steps=50)).advance(), Run(data, Recipe(lr=1, steps=50))
    scene = scene_of(watch([done, fresh], panel="landscape"))
    assert [run["title"] for run in scene["runs"]] == ["A · α = 0.1", "B · α = 1"]
    assert fresh.finished and all(scene["panel"]["survey"]["paths"])
    stopped = scene_of(watch(done.until(7)))
    assert unpacked(stopped["histories"][0]["steps"])[-1] == 7
    assert "at step 7" in stopped["words"]["verdict"] and "progress" not in stopped["words"]


@pytest.mark.parametrize(
    "options", [{"panel": "errors"}, {"gradient": mean}, {"optimizer": "minibatch", "batch": 600}]
)
def test_ten_players_of_the_digits_stay_under_20_mb_and_a_file_keeps_all(options, tmp_path):
    watched = watch(DIGITS[0] / 16, DIGITS[1], **options)
    assert 10 * len(json.dumps(watched._repr_html_())) < 20e6
    shown, run = scene_of(watched)["histories"][0], watched.run
    steps = unpacked(shown["steps"])
    assert list(steps[[0, -1]]) == [0, 1000]
    assert_array_equal(unpacked(shown["series"]["loss"]), run.losses[steps])
    assert_allclose(unpacked(shown["weights"]), run.weights[steps].ravel(), rtol=1e-6)
    watched.save(path := tmp_path / "run.html")
    assert len(unpacked(scene_in(path.read_text("utf-8"))["histories"][0]["steps"])) == 1001


def test_only_long_training_shows_a_bar(capsys):
    watch(X, y, steps=5)
    assert capsys.readouterr() == ("", "")
    watch(X, y, gradient=lambda *a: time.sleep(0.1) or mean(*a), steps=15)
    assert re.search(r"Training +\d+%", capsys.readouterr().out)


def test_names_stay_text():
    names = ["</script><b>", '"&amp;', "$x$"]
    watched = watch(pd.DataFrame(X, columns=names[:2]), y, class_names=names, steps=3)
    assert scene_of(watched)["runs"][0]["classNames"] == names


def with_cell(value):
    frame = pd.DataFrame(X, columns=["a", "b"]).astype(object)
    frame.loc[4, "b"] = value
    return frame


W = np.zeros((3, 3))
REFUSED = {
    "nan in row 4, column 'b'": lambda: watch(with_cell(np.nan), y),
    "<NA> in row 4": lambda: watch(with_cell(pd.NA), y),
    "'tall' in row 4": lambda: watch(with_cell("tall"), y),
    "1e\\+200 in row 4": lambda: watch(with_cell(1e200), y),
    "differ in length": lambda: watch([[1, 2], [3]], [0, 1]),
    "\\(list\\) has shape \\(0,\\)": lambda: watch([], []),
    "each of the 60 samples": lambda: watch(X, y[1:]),
    "Y.argmax": lambda: watch(X, TARGETS),
    "no label in row 1": lambda: watch(X[:3], ["a", np.nan, "b"]),
    "no label in row 2": lambda: watch(X[:3], pd.Series(["a", "b", pd.NA], dtype="string")),
    "no label in row 0": lambda: watch(X[:2], [[1], [2, 3]]),
    "this data has 1": lambda: watch(X, 0 * y),
    "this data has 60": lambda: watch(X, X[:, 0]),
    "y_test has the label 3": lambda: watch(X, y, test=(X, y + 1)),
    "same columns": lambda: watch(with_cell(1), y, test=(with_cell(1)[["b", "a"]], y)),
    "must be a pair": lambda: watch(X, y, test=X),
    "no option 'learning_rate'": lambda: watch(X, y, learning_rate=1),
    "lr must be": lambda: watch(X, y, lr=-1),
    "Degree 2": lambda: watch(*DIGITS, degree=2),
    "needs one or two features": lambda: watch(*DIGITS, panel="slice"),
    "Give X and y": lambda: watch(X),
    "take only": lambda: watch(watch(X, y, steps=1).run, lr=1),
    "Newton": lambda: watch(X, y, gradient=mean, optimizer="newton"),
    "step 1 holds NaN": lambda: watch(X, y, gradient=naive, lr=1000),
    "step 0 has shape \\(2, 3\\)": lambda: watch(X, y, gradient=lambda *a: mean(*a)[1:]),
    "step 0 is a NoneType": lambda: watch(X, y, gradient=lambda *a: None),
    "step 2 holds NaN": lambda: watch(X, y, history=[W, W + 1, W * np.nan]),
    "step 1 has shape": lambda: watch(X, y, history=[W, W[1:]]),
    "W.copy": lambda: watch(X, y, history=[W] * 5),
    "history is empty": lambda: watch(X, y, history=[]),
    "第 1 步的梯度含有 NaN": lambda: watch(X, y, gradient=naive, lr=1000, lang="zh"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_work_is_named(message):
    with pytest.raises(ValueError, match=message):
        REFUSED[message]()
