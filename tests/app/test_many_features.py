"""Three features or more, from the link or the upload to the run, its verdict and its files."""

import json
import pickle
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits
from streamlit.testing.v1 import AppTest

from benchmarks.tables import pictures_csv
from softmax_core.datasets import Dataset, Split
from softmax_core.diagnosis import diagnose
from softmax_core.model import softmax
from softmax_core.runs import Recipe, Run
from softmax_core.runs.references import drain, logistic_regression, optimum, scikit_learn_weights
from softmax_lab.data.sources import Data, load_data
from softmax_lab.data.tables import Upload
from softmax_lab.exports.notebook import notebook
from softmax_lab.exports.numbers import data_csv, weights_csv
from softmax_lab.scene.names import run_titles
from softmax_lab.scene.request import admitted
from softmax_lab.settings import ALL, Settings, View
from softmax_lab.settings.link import read_link, write_link
from softmax_lab.text import LANGUAGES, Text

from .scenes import request_of, whole_scene

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "data" / "reference"
PAGE = "from softmax_lab.ui.shell import show_page\nshow_page()"


def csv(frame, **options):
    return Upload("a.csv", frame.to_csv(index=False, **options).encode())


@cache
def pictures():
    return Upload("pictures.csv", pictures_csv(300))


def voyage():
    """Made up, in the form of the Titanic's table. Sex decides nearly everything."""
    random, rows = np.random.default_rng(0), 400
    female = random.random(rows) < 0.4
    columns = {
        "PassengerId": np.arange(rows) + 1,
        "Survived": (female ^ (random.random(rows) < 0.1)).astype(int),
        "Name": [f"Person, Mx {i}th" for i in range(rows)],
        "Sex": np.where(female, "female", "male"),
        "Age": np.where(random.random(rows) < 0.2, np.nan, random.uniform(1, 70, rows).round(1)),
        "Ticket": [f"PC {i}" if i % 5 == 0 else str(7 * i + 1000) for i in range(rows)],
        "Fare": random.exponential(30, rows).round(2),
        "Deck": np.where(random.random(rows) < 0.8, "", random.choice(list("ABC"), rows)),
        "Port": random.choice(["C", "Q", "S", ""], rows, p=[0.3, 0.3, 0.38, 0.02]),
    }
    return csv(pd.DataFrame(columns))


def run_at(link, upload=None):
    settings = read_link(link).settings
    entry, _ = admitted(settings, load_data(settings, upload))
    return Run(entry.data.split, entry.recipe).advance()


def test_the_digits_are_scikit_learns_and_pass_95_percent_by_default():
    run, (X, y) = run_at("data=digits"), load_digits(return_X_y=True)
    ours = np.vstack([np.column_stack([part.X, part.y]) for part in run.data])
    assert sorted(ours.tolist()) == sorted(np.column_stack([X, y]).tolist())
    assert run.data.train.class_names == tuple("0123456789")
    assert_array_equal(run.objective.inputs[:-1].T, run.data.train.X / 8)
    assert run.curves.test_accuracy[-1] > 0.95
    assert len(run.steps) == 1001
    assert diagnose(run, partial(Run, run.data)).kind == "falling"


@pytest.mark.parametrize("data", ["digits", "iris", "wine"])
def test_the_optimum_on_all_features_is_scikit_learns(data):
    run = run_at(f"data={data}&features=all&l2=0.01&steps=1")
    inputs, train = run.objective.inputs, run.data.train
    assert train.X.shape[1] == {"digits": 64, "iris": 4, "wine": 13}[data]
    theirs = logistic_regression(0.01 * len(train.y), solver="newton-cholesky", tol=1e-10)
    expected = theirs.fit(inputs[:-1].T, train.y).predict_proba(inputs[:-1].T).T
    for weights in drain(optimum(run, partial(Run, run.data)))[0], scikit_learn_weights(run):
        assert_allclose(softmax(weights @ inputs), expected, atol=1e-6)


@pytest.mark.skipif(not REFERENCE.is_dir(), reason="the vowel data is not distributed")
@pytest.mark.parametrize(("loss", "wrong"), [("softmax", [118, 237]), ("squared", [252, 308])])
def test_the_uploaded_vowels_give_their_published_errors(loss, wrong):
    parts = [pd.read_csv(REFERENCE / f"vowel_{s}.csv").assign(set=s) for s in ("train", "test")]
    run = run_at(f"data=upload&features=all&optimizer=newton&loss={loss}", csv(pd.concat(parts)))
    assert [matrix.sum() - matrix.trace() for matrix in run.confusions[-1]] == wrong


def test_all_columns_count_words_and_leave_out_what_would_harm():
    upload, settings = voyage(), Settings(data="upload", features=ALL)
    train, _ = load_data(settings, upload).split
    assert train.feature_names == ("Sex = male", "Age", "Fare", "Port = C", "Port = Q", "Port = S")
    assert (train.X[:, 3:].sum(axis=1) == 1).all()
    assert (train.X[:, 0] != train.y).mean() > 0.85
    left_out = {"PassengerId": "id", "Name": "text", "Ticket": "faulty", "Deck": "gaps"}
    assert upload.table(settings).survey("Survived")[1] == left_out


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_diagnosis_offers_all_columns_where_they_do_clearly_better(lang):
    upload = voyage()
    request = request_of(f"data=upload&x1=Age&x2=Fare&lang={lang}", upload=upload)
    assert b"pandas" not in pickle.dumps(request)
    data = request.entries[0].data
    assert_array_equal(data.with_all_columns.test.y, data.split.test.y)
    link = whole_scene(request)["words"]["remedy"]["link"]
    assert read_link(link).settings.features == ALL
    assert run_at(link, upload).curves.test_accuracy[-1] > 0.8
    good_pair = whole_scene(request_of("data=upload&x1=Sex&x2=Age", upload=upload))
    assert "features" not in good_pair["words"].get("remedy", {}).get("link", "")


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("label_first", [True, False])
def test_pixels_open_as_pictures_whatever_their_names(header, label_first):
    frame = pictures().table(Settings()).frame.copy()
    frame.loc[0, ["pixel0", "pixel783"]] = 1  # now the corners could be labels too
    frame = frame if label_first else frame[[*frame.columns[1:], "label"]]
    run = run_at("data=upload&steps=1", csv(frame, header=header))
    assert (run.data.train.picture_side, run.data.train.classes) == (28, 10)
    assert set(run.features.scale) == {256} and not run.features.centre.any()


@pytest.mark.parametrize("columns", [9, 16, 64])
@pytest.mark.parametrize("smooth", [False, True])
def test_a_square_number_of_columns_is_no_picture(columns, smooth):
    X = np.random.default_rng(0).integers(0, 17, (90, columns))
    frame = pd.DataFrame(X.cumsum(axis=1) if smooth else X).add_prefix("v")
    upload = csv(frame.assign(label=np.arange(90) % 3))
    for features, count in ((), 2), (ALL, columns):
        train, _ = load_data(Settings(data="upload", features=features), upload).split
        assert (train.picture_side, train.X.shape[1]) == (0, count)


def test_a_rerun_copies_no_data():
    first, again = (load_data(Settings(data="upload", lr=lr), pictures()) for lr in (0.1, 1))
    assert first.split.train is again.split.train


@pytest.mark.parametrize("features", [ALL, ("all",), ("a~b", "50%7E", "c_d", "身高")])
def test_any_column_names_survive_the_link(features):
    settings = Settings(data="upload", features=features)
    assert read_link(write_link(settings, View())).settings == settings
    assert settings.changed(data="iris").features == ()


def test_a_race_names_the_columns():
    runs = [Settings(data="wine", features=one) for one in (ALL, ("ash", "hue"), tuple("abcd"))]
    assert run_titles(runs, Text()) == ["A · all columns", "B · ash, hue", "C · 4 columns"]


@pytest.mark.parametrize(
    ("link", "notice", "shape"),
    [
        ("data=iris&features=all&degree=3&edits=1_1_1~0", None, (3, 5)),
        ("data=iris&features=all&start=1~2", "notice.start_wide", (3, 5)),
        ("start=1~2", "notice.start_misfit", (3, 3)),
        ("data=upload&optimizer=newton", "notice.newton_too_large", (10, 785)),
        ("data=upload&steps=100000", "notice.over_budget_wide", (10, 785)),
    ],
)
def test_what_does_not_apply_is_left_out(link, notice, shape):
    settings = read_link(link).settings
    entry, refusal = admitted(settings, load_data(settings, pictures()))
    assert (refusal and refusal.key) == notice
    assert not refusal or all(Text(lang)(notice, **refusal.details) for lang in LANGUAGES)
    assert entry.settings.without("steps") == settings.without("steps")
    first = Run(entry.data.split, entry.recipe).advance(0).weights[0]
    assert_array_equal(first, np.zeros(shape))


def test_the_budget_admits_ten_thousand_pictures():
    names = tuple(map(str, range(784)))
    train = Dataset(np.zeros((10_000, 784)), np.arange(10_000) % 12, names[:12], names)
    assert admitted(Settings(), Data(0, Split(train, train), train.y))[1] is None


def test_a_large_model_keeps_few_snapshots_and_quotes_no_floor():
    data = load_data(Settings(data="upload"), pictures()).split
    assert len(Run(data, Recipe()).planned_steps) * 7850 <= 900_000
    run, asked = run_at("data=upload&steps=30", pictures()), []
    found = diagnose(run, lambda recipe: asked.append(recipe) or Run(data, recipe))
    assert found.kind == "falling_no_floor" and "floor" not in found.figures
    assert {(recipe.optimizer, recipe.degree) for recipe in asked} == {("gd", 1)}
    assert scikit_learn_weights(run) == "too_large"


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("link", ["data=digits", "data=penguins&features=all"])
def test_the_files_repeat_the_run(link, lang, monkeypatch):
    run, t = run_at(f"{link}&steps=10"), Text(lang)
    back = run_at("data=upload&steps=10", Upload("data.csv", data_csv(run, t, "kind")))
    assert_array_equal(back.losses, run.losses)
    last_row = weights_csv(run, t).decode().splitlines()[-1].split(",")
    assert_array_equal(np.array(last_row[2:], float), run.weights[-1, -1])

    figures, scope = [], {"__name__": "__main__"}
    monkeypatch.setattr(go.Figure, "show", lambda figure: figures.append(figure))
    for cell in json.loads(notebook(run, t))["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], scope)
    assert_allclose(scope["weights"], run.weights[-1], atol=1e-12)
    shown = [np.ravel(one.z[::-1]) if "z" in one else one.y for one in figures[-1].data]
    assert_allclose(shown, run.weights[-1, :, :-1], atol=1e-12)


def page_at(link):
    app = AppTest.from_string(PAGE, default_timeout=60)
    app.query_params.update(parse_qsl(link))
    return app.run()


def labelled(widgets, label):
    (widget,) = (one for one in widgets if one.label == label)
    return widget


def test_the_sidebar_goes_from_two_columns_to_all_to_some_and_back():
    app = page_at("data=penguins")
    session, two = app.session_state.session, app.session_state.session.settings
    labelled(app.toggle, "Use all columns").set_value(True).run()
    assert session.settings.features == ALL
    assert "Draw" not in [fold.label for fold in app.expander]
    labelled(app.multiselect, "Features").set_value(["sex", "body_mass_g", "year"]).run()
    assert session.request.entries[0].data.split.train.feature_names[0] == "sex = male"
    labelled(app.selectbox, "Label").set_value("sex").run()
    assert (session.settings.features, session.settings.label) == (("body_mass_g", "year"), "sex")
    for on in True, False:
        labelled(app.toggle, "Use all columns").set_value(on).run()
    assert session.settings == replace(two, label="sex")
    assert "Draw" in [fold.label for fold in app.expander]
    assert not app.exception


def test_pictures_have_no_menu_of_pixels():
    app = page_at("data=digits&panel=table")
    assert not app.exception and not app.multiselect
    assert [menu.label for menu in app.sidebar.selectbox] == ["Data"]


def test_the_sidebar_says_which_columns_are_left_out_and_why():
    app = page_at("data=upload&features=all")
    app.session_state.session.upload = voyage()
    said = " ".join(element.proto.body for element in app.run().sidebar.get("html"))
    assert "“PassengerId” (an id or row number)" in said
    assert "“Deck” (would cost most of the rows)" in said


@pytest.mark.parametrize("link", ["features=ash~nope", "features=all&label=nope"])
def test_an_unknown_column_is_named_and_can_be_replaced(link):
    app = page_at(f"data=wine&{link}")
    assert not app.exception and app.multiselect
    assert any("no column “nope”" in element.proto.body for element in app.get("html"))
