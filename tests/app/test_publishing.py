"""Getting the runtime, and what a published page carries."""

import shutil
import subprocess
import tarfile

import numpy as np
import pytest

from benchmarks.harness import free_port, serve_folder
from softmax_lab.data.sources import Refusal
from softmax_lab.data.tables import Upload, table_for
from softmax_lab.settings.link import read_link
from softmax_lab.site import PublishError, packing, publishing
from softmax_lab.site import runtime as fetching
from softmax_lab.site.single import taken_from
from softmax_lab.visit import Visit
from softmax_lab.visit.asking import ask

TABLES = packing.built_in_tables()


@pytest.fixture
def mirror(runtime, tmp_path, monkeypatch):
    """The npm package's files and the wheel, on a host of our own, and an empty cache."""
    with tarfile.open(runtime / fetching.TARBALL) as tarball:
        tarball.extractall(tmp_path, filter=None)
    shutil.copy(runtime / fetching.WHEEL, tmp_path)
    monkeypatch.setenv("SOFTMAX_LAB_CACHE", str(tmp_path / "cache"))
    with serve_folder(tmp_path) as url:
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", url)
        yield f"{url}package/"


def test_the_runtime_is_fetched_once(mirror, monkeypatch):
    assert not fetching.is_cached()
    fetching.fetch(address=mirror)
    assert fetching.is_cached()
    monkeypatch.delattr(subprocess, "call")
    fetching.fetch(address=f"http://localhost:{free_port()}/")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:1000]), "SHA256"),
        (lambda path: path.write_text("<h1>Log in to the campus network</h1>"), "SHA256"),
        (lambda path: path.unlink(), "404"),
    ],
)
def test_a_broken_wrong_or_missing_file_is_named_and_not_kept(mirror, tmp_path, damage, cause):
    damage(tmp_path / "package" / "pyodide.asm.mjs")
    with pytest.raises(PublishError, match=f"(?s)pyodide.asm.mjs.*{cause}.*recording"):
        fetching.fetch(address=mirror)
    assert [path.name for path in fetching.cache().iterdir()] == ["pyodide.mjs"]


def test_a_folder_must_hold_the_right_files(mirror, runtime, tmp_path):
    with pytest.raises(PublishError, match="No such file"):
        fetching.fetch(tmp_path)
    shutil.copy(runtime / fetching.TARBALL, tmp_path)
    (tmp_path / fetching.WHEEL).write_text("another wheel")
    with pytest.raises(PublishError, match=r"numpy.*SHA256"):
        fetching.fetch(tmp_path)
    assert not fetching.is_cached()


def test_publishing_leaves_somebody_elses_site_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(PublishError, match="not ours"):
        publishing.publish(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize(
    "link",
    [
        "data=iris&seed=4", "data=wine&features=all", "data=digits", "data=digits&features=all",
        "data=digits&x1=pixel_3_3&x2=pixel_4_4", "data=penguins", "data=penguins&features=all",
        "data=penguins&label=island&features=sex~body_mass_g", "data=penguins&label=sex&x2=-",
    ],
)  # fmt: skip
def test_a_stored_table_gives_the_data_that_pandas_does(link):
    settings = read_link(link).settings
    ours, theirs = (t.parts(settings) for t in (TABLES[settings.data], table_for(settings, None)))
    assert ours[2] == theirs[2] and (ours[1] is None) == (theirs[1] is None)
    for stored, read in zip(
        [*ours[0], *(ours[1] or ())], [*theirs[0], *(theirs[1] or ())], strict=True
    ):
        np.testing.assert_equal(vars(stored), vars(read))


def test_a_column_that_was_not_stored_is_named():
    with pytest.raises(Refusal) as raised:
        TABLES["iris"].parts(read_link("data=iris&x1=height").settings)
    assert "height" in raised.value.details["columns"]


def test_a_single_file_holds_only_the_columns_in_use():
    rows = "".join(f"{n},{n % 7},{n * n},{'ab'[n % 2]}\n" for n in range(30))
    visit = Visit("data=upload&x1=x&x2=y&label=kind")
    visit.upload = Upload("marks.csv", f"x,y,salary,kind\n{rows}".encode())
    assert ask(visit) == []
    _, link, baggage, page = taken_from(visit, ("lr",))
    assert "salary" not in repr((link, baggage, page)) and baggage.tables.keys() == {"upload"}
    assert baggage.tables["upload"].dataset(visit.settings).X.shape == (30, 2)


def test_in_a_single_file_each_run_of_a_race_keeps_its_own_columns():
    rows = "".join(f"{n % 5},{n % 7},{n % 2 + n % 3 / 9},{'ab'[n % 2]}\n" for n in range(30))
    visit = Visit("data=upload&pin1=x1%3Dy%26x2%3Dx")
    visit.upload = Upload("marks.csv", f"x,y,z,kind\n{rows}".encode())
    assert ask(visit) == []
    request, _, baggage, _ = taken_from(visit, ())
    assert len({entry.data.split.train.feature_names for entry in request.entries}) == 2
    for entry in request.entries:
        split, *_ = baggage.tables["upload"].parts(entry.settings)
        np.testing.assert_equal(vars(split.train), vars(entry.data.split.train))
        assert entry.data.with_all_columns is None
