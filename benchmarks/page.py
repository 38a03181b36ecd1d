"""The page in a real browser: frame rates, opening, and how long each feature takes to answer."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks.harness import NO_BROWSER, Lab, find_browser, serve, streamlit
from benchmarks.report import row, table
from benchmarks.tables import measurements

FOUR_RUNS = "pin1=lr%3D0.01&pin2=lr%3D0.03&pin3=lr%3D0.2"
PLAYS = {
    "default run": "",
    "10 classes of 300 points": "classes=10&points=300",
    "degree 3": "data=moons&degree=3&standardise=1&lr=0.3",
    "four runs": FOUR_RUNS,
    "12 classes, degree 3": "classes=12&degree=3&standardise=1",
}
LARGE = "classes=7&points=14000&steps=200"

# Counts the display's frames in which `read` gives something new, over four seconds.
COUNT_FRAMES = """(read) => new Promise((done) => {
    const [look, start] = [new Function(`return ${read}`), performance.now()];
    let [seen, frames] = [look(), 0];
    const frame = (now) => {
        if (look() && look() !== seen) [seen, frames] = [look(), frames + 1];
        if (now - start < 4000) requestAnimationFrame(frame);
        else done((1000 * frames) / (now - start));
    };
    requestAnimationFrame(frame);
})"""
COUNT_PAINTS = """() => {
    const pen = document.querySelector("[data-chart=map0] canvas").getContext("2d");
    const reset = pen.reset.bind(pen);
    window.paints = 0;
    pen.reset = () => { paints++; reset(); };
}"""
# From the user's last key or click to the frame after the page first matches, and to the first
# sign of progress: the bar along the top, or the spinner in a download button.
STOPWATCH = """(condition) => {
    const met = new Function(`const $ = (s) => document.querySelector(s); return ${condition}`);
    let start;
    for (const type of ["keydown", "pointerup", "change"]) {
        addEventListener(type, (event) => (start = event.timeStamp), { capture: true, once: true });
    }
    window.sign = Infinity;
    const signs = ".lab-waiting, [data-testid=stSpinnerIcon]";
    const look = () => {
        const shown = start && [...document.querySelectorAll(signs)].find((s) => s.offsetWidth);
        if (!shown) return requestAnimationFrame(look);
        const [growing] = shown.matches(".lab-waiting") ? shown.getAnimations() : [];
        const due = growing ? growing.startTime + growing.effect.getTiming().delay : 0;
        const drawn = performance.now();
        const confirm = () => shown.isConnected && (sign = Math.max(drawn, due) - start);
        setTimeout(confirm, due - drawn);
    };
    look();
    window.elapsed = new Promise((done) => {
        const drawn = new MessageChannel();  // its message comes once the frame has been drawn
        drawn.port1.onmessage = () => done(performance.now() - start);
        const watcher = new MutationObserver((changes) => {
            if (!met()) return;
            watcher.disconnect();
            const inFrame = changes.some(({ attributeName }) => attributeName === "data-cue");
            if (inFrame) drawn.port2.postMessage(0);
            else requestAnimationFrame(() => drawn.port2.postMessage(0));
        });
        const all = { subtree: true, childList: true, characterData: true };
        watcher.observe(document, { ...all, attributeFilter: ["data-cue"] });
    });
}"""
# A timer set in the frame that makes a change fires once that frame has been drawn.
FIRST_SIGHT = """window.seen = {};
const signs = { picture: ".lab[data-cue]", whole: "[data-chart=heatmaps] .colorbar" };
new MutationObserver(() => {
    for (const [name, selector] of Object.entries(signs)) {
        if (!document.querySelector(selector)) continue;
        delete signs[name];
        setTimeout(() => (seen[name] = performance.now()));
    }
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-cue"] });"""


@contextmanager
def window(browser: Browser, url: str) -> Iterator[Lab]:
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        yield Lab(context.new_page(), url)


def frame_rate(lab: Lab, query: str, slowdown: int = 1) -> float:
    lab.open(query).page.wait_for_selector(".lab-verdict")
    devtools = lab.page.context.new_cdp_session(lab.page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    lab.page.evaluate(COUNT_PAINTS)
    with lab.retraining():
        lab.button("Train").click()
    rate = lab.page.evaluate(COUNT_FRAMES, "paints")
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return rate


def time_frames(browser: Browser, url: str) -> None:
    table("Frames a second in play", ["", "frames"])
    with window(browser, url) as lab:
        for name, query in PLAYS.items():
            row(name, f"{frame_rate(lab, query):.0f}")
        row("default run, CPU slowed 4×", f"{frame_rate(lab, '', slowdown=4):.0f}")
    with (
        serve(*streamlit("benchmarks/peers/chart_loop.py")) as peer,
        window(browser, peer.url) as lab,
    ):
        lab.open(wait_for=".gtitle")
        rate = lab.page.evaluate(COUNT_FRAMES, "document.querySelector('.gtitle')?.textContent")
        row("a loop over `st.plotly_chart`", f"{rate:.1f}")


def time_opening(browser: Browser, url: str) -> None:
    table("Opening, in ms (median of 3)", ["", "first picture", "charts whole"])
    sights: dict[str, list[dict[str, float]]] = {}
    visits = {"first visit": "", "later visit": "lr=0.2"}
    for seed in range(1, 4):
        visits["100,000 points"] = f"classes=4&points=25000&seed={seed}"
        visits["100,000 iterations"] = f"steps=100000&seed={seed}"
        with window(browser, url) as lab:
            lab.page.add_init_script(FIRST_SIGHT)
            for name, query in visits.items():
                lab.open(query).page.wait_for_function("seen.whole && seen.picture")
                sights.setdefault(name, []).append(lab.page.evaluate("seen"))
                lab.page.goto("about:blank")
    for name, seen in sights.items():
        row(name, *(f"{median(one[key] for one in seen):,.0f}" for key in ("picture", "whole")))


class Answer(NamedTuple):
    result: float  # milliseconds
    sign: float  # until progress is shown

    def __str__(self) -> str:
        waited = f" ({self.sign:,.0f})" if self.result > 200 and self.sign < self.result else ""
        return f"{self.result:,.0f}{waited}"


def answer_time(lab: Lab, action: Callable[[], object], condition: str = "") -> Answer:
    """With no condition, until the first frame of a new run."""
    lab.settle()
    cue = "$('.lab[data-cue]')?.dataset.cue"
    before = lab.page.evaluate("document.querySelector('.lab[data-cue]')?.dataset.cue")
    lab.page.evaluate(STOPWATCH, condition or f"{cue} && {cue} !== '{before}'")
    action()
    result = lab.page.evaluate(
        "Promise.race([elapsed, new Promise((_, no) => setTimeout(no, 3e4))])"
    )
    return Answer(result, lab.page.evaluate("sign"))


def showing(text: str, where: str = "body") -> str:
    return f"$({where!r})?.textContent.includes({text!r})"


def download_time(lab: Lab, control: Locator) -> Answer:
    lab.settle()
    lab.page.evaluate(STOPWATCH, "false")
    start = time.perf_counter()
    lab.download(control)
    return Answer(1000 * (time.perf_counter() - start), lab.page.evaluate("sign"))


def controls(lab: Lab, query: str) -> Iterator[tuple[str, Answer]]:
    def slide(name: str) -> Answer:
        return answer_time(lab, partial(lab.slider(name).press, "ArrowRight"))

    def choose(name: str, option: str) -> Answer:
        menu = lab.page.get_by_role("combobox", name=name)
        menu.scroll_into_view_if_needed()
        lab.settle()  # scrolling would close it again
        menu.click()
        return answer_time(lab, lab.page.get_by_role("option", name=option, exact=True).click)

    def unfold(name: str, text: str) -> Answer:
        lab.open(query).to_end()
        return answer_time(lab, partial(lab.unfold, name), showing(text))

    lab.open(query)
    for name in "Learning rate α", "Iterations", "Spread", "Points per class", "Classes":
        presses = (partial(lab.slider(name).press, f"Arrow{way}") for way in ("Left", "Right") * 2)
        yield name, sorted(answer_time(lab, press) for press in presses)[2]
    seed = lab.page.get_by_role("spinbutton", name="Seed")
    seed.fill("31")
    yield "Seed", answer_time(lab, partial(seed.press, "Enter"))
    yield "Train", answer_time(lab, lab.button("Train").click)
    for name in "Moons", "Penguins":
        yield f"Data: {name}", choose("Data", name)
    yield "Table panel", answer_time(lab, lab.button("Table").click, showing("344 rows"))

    yield "unfold Model", unfold("Model", "Standardise")
    for name in "Bias", "Standardise":
        yield name, answer_time(lab, partial(lab.toggle, name))
    yield from ((name, slide(name)) for name in ("Degree", "L2 penalty λ"))
    yield "Loss", choose("Loss", "Squared error")
    yield "Sum", choose("Over the samples", "Sum")

    yield "unfold Optimiser", unfold("Optimiser", "Method")
    yield "Carry on", answer_time(lab, lab.page.locator(".st-key-carry-on button:visible").click)
    for name in "Single sample", "Momentum", "Adam", "Newton", "Mini-batch":
        yield name, choose("Method", name)
    yield "Batch size", slide("Batch size")

    yield "unfold Harder data", unfold("Harder data", "Stretch")
    for name in "First class ÷ last class", "Stretch of x₂", "Share of wrong labels":
        yield name, slide(name)

    yield "unfold Draw", unfold("Draw", "Undo")
    lab.button("Add").click()
    yield "draw a point", answer_time(lab, partial(lab.click_map, 2, 2))

    lab.open(query).to_end()
    yield "Share", answer_time(lab, lab.button("Share").click, "$('.lab-code')")
    lab.page.keyboard.press("Escape")
    yield "Present", answer_time(lab, lab.button("Present").click, showing("Leave"))
    lab.button("Leave").click()
    yield "中文", answer_time(lab, lab.button("中文").click, showing("训练集", ".lab"))


def panels(lab: Lab, query: str) -> Iterator[tuple[str, Answer]]:
    lab.open(query).to_end()
    points = lab.chart().locator(".scatterlayer .point")
    for name, point in ("click on a point", points.first), ("on another", points.last):
        box = point.bounding_box()
        assert box
        click = partial(lab.page.mouse.click, box["x"] + 3, box["y"] + 3)
        was = lab.page.evaluate("document.querySelector('.lab-table')?.textContent ?? ''")
        changed = f"($('.lab-table')?.textContent ?? '') !== {was!r}"
        yield name, answer_time(lab, click, changed)
        lab.settle()
    texts = {"Weights": "next w", "Errors": "recall", "Export": "Notebook", "Compare": "Pin this"}
    for name, text in texts.items():
        yield f"{name} panel", answer_time(lab, lab.button(name).click, showing(text))
    for name in "optimum", "scikit-learn":
        yield name, answer_time(lab, lab.button(name).click, showing(name, ".legend"))
    yield "race three rates", answer_time(lab, lab.button("Race three rates").click)


def files(lab: Lab, query: str, rows: int) -> Iterator[tuple[str, Answer]]:
    lab.open(f"{query}&panel=export").to_end()
    for name in "Web page", "Data CSV", "Loss CSV", "Weights CSV", "Notebook":
        yield name, download_time(lab, lab.button(name))
    for name in "PNG", "SVG":
        lab.button(name).click()
        yield name, download_time(lab, lab.page.get_by_role("menuitem", name="Map", exact=True))
    yield "GIF", answer_time(lab, lab.button("Make a GIF").click, showing("Save the GIF"))

    measurements(rows).to_csv(file := io.BytesIO(), index=False)
    lab.choose("Data", "Your own file")
    yield "upload", answer_time(lab, partial(lab.upload, "trees.csv", file.getvalue()))


def features(lab: Lab, query: str, rows: int) -> dict[str, Answer]:
    return dict([*controls(lab, query), *panels(lab, query), *files(lab, query, rows)])


def time_features(browser: Browser, url: str) -> None:
    table("From a click or key to its result, in ms", ["", "300 points", "98,000 points"])
    with window(browser, url) as lab:
        small, large = features(lab, "", 300), features(lab, LARGE, 98_000)
        for name in small:
            row(name, small[name], large[name])


def time_turns(browser: Browser, url: str) -> None:
    with window(browser, url) as lab:
        table("From PageDown to the next chapter or lesson, in ms", ["", "in order"])
        turn = partial(lab.page.keyboard.press, "PageDown")
        lab.open("chapter=1", wait_for=".lab-frame")
        times = [answer_time(lab, turn, showing(f"{n}. ", "h1")) for n in range(2, 6)]
        row("chapters 2–5", ", ".join(map(str, times)))
        times = []
        for n in range(2, 12):
            lab.open(f"lesson={n - 1}&stage=answer", wait_for=".lab-answer")
            times.append(answer_time(lab, turn, showing("2. ", "h1") if n == 2 else ""))
        row("lessons 2–11", ", ".join(map(str, times)))


def main() -> None:
    if not (path := find_browser()):
        raise SystemExit(NO_BROWSER)
    with sync_playwright() as playwright, serve() as server:
        browser = playwright.chromium.launch(executable_path=path)
        for measure in time_opening, time_frames, time_features, time_turns:
            measure(browser, server.url)
