"""A teacher's file: what it may hold, and what a mistake in it is told."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from softmax_lab.course import measures, reading
from softmax_lab.course.listings import LISTINGS
from softmax_lab.course.reading import CourseError, built_in_course, read_course
from softmax_lab.course.slides import FIGURES, plain_text
from softmax_lab.course.writing import with_slide
from softmax_lab.settings import CONTROLS
from softmax_lab.settings.link import read_link, write_link
from softmax_lab.text import Text

from .scenes import run_of

HERE = Path(__file__).parent
DOCS = HERE.parents[1] / "docs"
VERSION_1 = (HERE / "course_version_1.toml").read_bytes()


def slide_with(lines):
    return f'version = 1\n[[slide]]\nuse = "bias"\n[[slide]]\nname = "mine"\n{lines}'.encode()


def test_a_course_of_version_1_opens_whole():
    used, fast, words, spare, bars = read_course(VERSION_1).slides
    assert used == built_in_course().get("softmax")
    assert (plain_text(fast.title, "zh"), fast.right, len(fast.choices)) == ("太快了吗？", 1, 2)
    assert (fast.controls, fast.code, fast.view.panel) == (
        ("seed", "steps"),
        ("step",),
        "landscape",
    )
    assert {"measure": "loss_b"} in fast.answer["en"] and fast.moral["en"] == ["Slow and steady."]
    calm, _ = fast.runs(fast.settings, fast.view)
    assert run_of(calm).losses[-1] == run_of(read_link("spread=1.2&steps=300&lr=0.3")[0]).losses[-1]
    assert (words.name, len(words.formulas), words.moves) == ("slide-3", 2, False)
    assert [(run.classes, run.lr) for run in spare.runs(spare.settings, spare.view)] == [
        (4, 0.01),
        (4, 0.1),
    ]
    assert spare.skipped and (bars.figure, bars.view.z1) == ("scores", 4)


def test_a_file_from_notepad_is_the_same_course():
    saved = b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n")
    assert read_course(saved).slides == read_course(VERSION_1).slides


@pytest.mark.parametrize(
    ("lines", "key", "cause"),
    [
        ("", "title", "needs one"),
        ("title = 5", "title", "text in quotes"),
        ("title = {fr = 'Oui'}", "title", "“fr”"),
        ("title = 'T'\nanwser = 'A'", "anwser", "answer"),
        ("title = 'T'\nlink = 'lr=fast&rate=1'", "link", "rate, lr"),
        ("title = 'T'\nlink = 'data=upload'", "link", "uploaded"),
        ("title = 'T'\nrace = ['lr=1', 'panel=slice']", "race", "panel"),
        ("title = 'T'\ncontrols = ['speed']", "controls", "“speed”"),
        ("title = 'T'\ncontrols = 'lr'", "controls", "square brackets"),
        ("title = 'T'\nchoices = ['a', 'b']", "right", "1, 2"),
        ("title = 'T'\nanswer = '{loss}'", "answer", "0 runs"),
        ("title = 'T'\nlink = ''\nanswer = '{loss_b}'", "answer", "{loss_b}"),
        ("title = 'T'\nlink = ''\nquestion = '{loss}'", "question", "{loss}"),
        ("title = 'T'\nformulas = ['\\frak{']", "formulas", "formula"),
        ("title = 'T'\nformulas = ['\\nonsense x']", "formulas", "\\nonsense"),
        ("title = 'T'\nformulas = ['\\def\\a{\\a\\a}\\a']", "formulas", "define"),
        ("title = 'T'\ncode = ['os.system']", "code", "os.system"),
        (f"title = '{'long ' * 200}'", "title", "600"),
    ],
)
def test_a_mistake_is_told_with_its_slide_and_key(lines, key, cause):
    with pytest.raises(CourseError) as raised:
        read_course(slide_with(lines))
    assert str(raised.value).startswith(f"Slide 2 (“mine”), key “{key}”: ")
    assert cause in str(raised.value) and key in raised.value.sentence(Text("zh"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "version = 1"),
        (b"version = 2", "newer"),
        (b"version = 1\n[slide]\ntitle = 'T'", "[[slide]]"),
        (slide_with('title = "\\alpha"'), "line 6"),
        (slide_with("title = '课'").decode().encode("gbk"), "UTF-8"),
        (b"version = 1\n" + b"[[slide]]\ntitle = 'T'\n" * 201, "200"),
        (b"version = 1\n" + b"[[slide]]\nuse = 'bias'\n" * 2, "another slide"),
        (b"a = " + b"[" * 100_000, "TOML"),
        (b"#" * 200_001, "200 kB"),
    ],
    ids=range(9),
)
def test_a_file_that_is_no_course_is_told_why(content, cause):
    with pytest.raises(CourseError, match=re.escape(cause)):
        read_course(content)


@pytest.mark.parametrize(
    "latex",
    [
        r"\href{http://example.invalid}{x}",
        r"\style{background:url(http://example.invalid)}{x}",
        r"\color{url(http://example.invalid)}{x}",
        r"\includegraphics{http://example.invalid}",
    ],
)
def test_a_formula_cannot_name_anything_to_fetch(latex):
    def attributes(tree):
        return [] if isinstance(tree, str) else [tree[1], *map(attributes, tree[2])]

    try:
        slide = read_course(slide_with(f"title = 'T'\nformulas = ['{latex}']")).get("mine")
    except CourseError as error:
        assert error.code == "formula"
    else:
        assert "example" not in json.dumps(attributes(slide.formulas[0].tree))


def test_an_added_slide_keeps_the_file_and_the_teachers_very_words():
    title = 'Say "$5 or $6" \\ <b>课</b>\x7f 🙂'
    course = with_slide(read_course(VERSION_1), "classes=5", title=title, question="")
    assert course.source.startswith(VERSION_1.decode())
    added = read_course(course.source.encode()).slides[-1]
    assert (added.title, added.settings.classes) == ({"en": [title]}, 5)


def test_a_link_to_an_own_slide_needs_its_course():
    course = read_course(VERSION_1)
    settings, view, bad_keys = read_link("slide=fast&own=1&seed=3", course)
    assert (settings.steps, settings.seed, bad_keys) == (300, 3, [])
    assert read_link(write_link(settings, view, course), course) == (settings, view, [])
    assert "own" in read_link("slide=fast&own=1").bad_keys


def test_the_command_refuses_a_course_with_a_mistake(tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(slide_with("title = 'T'\nlink = 'lr=fast'"))
    command = [sys.executable, "-c", "from softmax_lab.cli import main; main()", "--course", path]
    done = subprocess.run(command, capture_output=True, cwd=HERE.parents[1], timeout=60)
    assert done.returncode == 1 and b"Slide 2" in done.stderr and b"Traceback" not in done.stderr


def test_the_docs_example_opens_and_they_name_all_that_a_slide_can():
    example = re.search(r"```toml\n(.*?)```", (DOCS / "teaching.md").read_text("utf-8"), re.DOTALL)
    assert len(example[1].splitlines()) <= 10 and read_course(example[1].encode()).slides[-1].moves
    named = set(re.findall(r"`(\w+)`", (DOCS / "courses.md").read_text("utf-8")))
    quoted = *measures.GIVEN, *measures.FOUND, *measures.OF_THE_VIEW
    assert {*reading.KEYS, *FIGURES, *LISTINGS, *CONTROLS, *quoted} - named == set()
