"""A published page's controls, as data that js/controls.js draws, each with its action."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from softmax_lab.scene.panels import panels_for
from softmax_lab.settings import ALL, FIELDS, LETTERS, options
from softmax_lab.settings.kinds import Choice, Number
from softmax_lab.text import LANGUAGES
from softmax_lab.visit import Visit
from softmax_lab.visit.controls import open_controls, run_controls, stops_for
from softmax_lab.visit.turning import destination, onward, open_in_playground, slide_titles, turn

MAIN = "data", "classes", "points", "spread", "seed", "lr", "steps"


class Control(NamedTuple):
    name: str
    kind: str
    label: str
    action: Callable[[Any], object]  # takes the value that was chosen
    value: Any = None
    options: Mapping[str, str] = {}  # their labels; a typed number's are its bounds

    @property
    def drawn(self) -> dict[str, Any]:
        shown = {key: getattr(self, key) for key in ("name", "kind", "label", "value")}
        return shown | {"options": list(self.options.items())}


def _button(name: str, label: str, action: Callable[[], object], enabled: Any = True) -> Control:
    return Control(name, "button", label, lambda _: enabled and action(), bool(enabled))


def field(visit: Visit, name: str) -> Control:
    """The usual control for a setting."""
    (value, apply), kind, t = visit.field(name), FIELDS[name], visit.t
    made = partial(Control, name, label=t(f"control.{name}"))
    if not isinstance(kind, Choice | Number):
        on = visit.settings.recipe.standardise if name == "standardise" else value
        return made("switch", action=apply, value=on)
    if isinstance(kind, Choice):
        shape, labels = "menu", {one: t(f"{name}.{one}") for one in kind.options if one != "upload"}
    else:
        stops = stops_for(name, value, visit.settings) if kind.stops else (kind.low, kind.high)
        shape, labels = "slider" if kind.stops else "number", {s: s for s in map(kind.write, stops)}
    return made(
        shape, action=lambda v: apply(kind.read(v)), value=kind.write(value), options=labels
    )


def _segments(visit: Visit, name: str, labels: Mapping[str, str], action: Any = None) -> Control:
    value, apply = visit.field(name)
    return Control(name, "segments", visit.t(f"control.{name}"), action or apply, value, labels)


def _bar(visit: Visit) -> Iterator[Control]:
    t, view = visit.t, visit.view
    if not view.present:
        yield _segments(
            visit, "page", {p: t(f"page.{p}") for p in options("page")}, visit.open_page
        )
    if visit.slide:
        titles = slide_titles(visit)
        yield Control("slide", "menu", t("control.slide"), visit.open_slide, view.slide, titles)
    if visit.slide and not view.present:
        yield _button("back", t("turn.back"), partial(turn, visit, -1), destination(visit, -1))
        key, action = onward(visit)
        yield _button("next", t(key), action, destination(visit, 1))
    if not view.present:
        yield _segments(visit, "lang", LANGUAGES)
    label = t("present.leave" if view.present else "present.enter")
    yield _button("present", label, partial(visit.look, present=not view.present))


def _compare(visit: Visit, race: Callable[[], None]) -> Iterator[Control]:
    t, view, settings = visit.t, visit.view, visit.settings
    room = len(view.pins) < len(LETTERS) and settings not in view.pins
    yield _button("pin", t("compare.pin"), visit.pin, room)
    shown = [entry.settings for entry in visit.request.entries]
    label = t("compare.race_instead" if view.pins else "compare.race")
    yield _button("race", label, race, settings.optimizer != "newton" and settings in shown)
    for number, pinned in enumerate(view.pins):
        letter = LETTERS[shown.index(pinned)] if pinned in shown else t(f"data.{pinned.data}")
        yield _button(
            f"unpin{number}", t("compare.unpin", letter=letter), partial(visit.unpin, pinned)
        )
    yield _segments(visit, "by", {by: t(f"by.{by}") for by in options("by")})
    for key in "optimum", "best":
        others = tuple(one for one in view.refs if one != key)
        choose = lambda on, rest=others, key=key: visit.look(refs=(*rest, *[key] * on))  # noqa: E731
        yield Control(key, "switch", t(f"refs.{key}"), choose, key in view.refs)


def site_controls(visit: Visit, race: Callable[[], None]) -> dict[str, list[Control]]:
    """By their place on the page."""
    t, view, settings, places = visit.t, visit.view, visit.settings, {"bar": list(_bar(visit))}
    if slide := visit.slide:
        places["below"] = [field(visit, name) for name in open_controls(visit)]
        if slide.variants and not view.present:
            leave = partial(open_in_playground, visit, slide)
            places["below"].append(_button("open", t("course.open"), leave))
        return places
    if not view.present:
        names = run_controls(visit)
        places["side"] = [field(visit, name) for name in names if name in MAIN]
        if settings.is_table and settings.data != "digits":
            use_all = lambda on: visit.change(features=ALL if on else ())  # noqa: E731
            label, on = t("control.all_columns"), settings.features == ALL
            places["side"].insert(1, Control("all", "switch", label, use_all, on))
        if settings.start:
            places["side"] += [
                _button("zero", t("weights.from_zero"), partial(visit.change, start=()))
            ]
        places["side"].append(_button("train", t("run.train"), visit.train))
        places["more"] = [field(visit, name) for name in names if name not in MAIN]
    if view.panel or not view.present:
        panels = {name: t(f"panel.{name}") for name in (*panels_for(visit.request), "compare")}
        choose = lambda name: visit.look(panel=None if name == view.panel else name, hand=())  # noqa: E731
        places["below"] = [_segments(visit, "panel", panels, choose), field(visit, "test")]
        places["below"] += _compare(visit, race) if view.panel == "compare" else ()
    return places


def file_controls(visit: Visit, names: tuple[str, ...]) -> dict[str, list[Control]]:
    train = [] if visit.slide else [_button("train", visit.t("run.train"), visit.train)]
    return {"below": [*(field(visit, name) for name in names), *train]}
