"""The page in a real browser: frame rates, opening, and how long features take to answer.

No reading comes from a cache: each is of data or settings that the server has not seen.
"""

import base64
import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, pairwise
from statistics import median
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import NO_BROWSER, Lab, find_browser, serve, streamlit
from benchmarks.report import row, table
from benchmarks.tables import measurements, pictures_csv
from softmax_lab.course.reading import built_in_course

RACE = "spread=1.2&lr=3&pin1=lr%3D0.003&pin2=lr%3D0.3"
PLAYS = {
    "default run": "",
    "12 classes, degree 3": "classes=12&degree=3&standardise=1",
    "3,000 points": "points=1000",
    "four runs": "pin1=lr%3D0.01&pin2=lr%3D0.03&pin3=lr%3D0.2",
    **{
        name: f"panel={name}&point=1"
        for name in ("point", "slice", "weights", "landscape", "errors")
    },
    "landscape of a race": f"{RACE}&panel=landscape",
    "errors, 12 classes": "classes=12&panel=errors",
    "digits": "data=digits",
    **{
        f"digits, {name}": f"data=digits&panel={name}&point=1"
        for name in ("point", "errors", "pad")
    },
}
SIZES = {
    "300 points": "",
    "98,000 points": "classes=7&points=14000&steps=200",
    "digits": "data=digits",
}
CUE = "document.querySelector('.lab[data-cue]')?.dataset.cue"
SEEDS = count(1)

# Counts the display's frames in which `read` gives something new, over four seconds.
COUNT_FRAMES = """(read) => new Promise((done) => {
    const [look, start] = [new Function(`return ${read}`), performance.now()];
    let [seen, frames, counted] = [look(), 0, 0];
    const frame = (now) => {
        if (now !== counted && look() && look() !== seen)
            [seen, frames, counted] = [look(), frames + 1, now];
        if (now - start < 4000) requestAnimationFrame(frame);
        else done((1000 * frames) / (now - start));
    };
    requestAnimationFrame(frame);
})"""
COUNT_PAINTS = """() => {
    const pen = document.querySelector("[data-chart=map0] canvas").getContext("2d");
    const clear = pen.clearRect.bind(pen);
    window.paints = 0;
    pen.clearRect = (...box) => { paints++; clear(...box); };
}"""
# Moves a pressed pointer round in a circle, once a frame, as a hand does.
CIRCLE = """([x, y]) => requestAnimationFrame(function move(now) {
    const [clientX, clientY] = [x + 90 * Math.cos(now / 400), y + 90 * Math.sin(now / 400)];
    dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
    requestAnimationFrame(move);
})"""
# From the user's last key or click to the end of the first frame in which the page matches.
STOPWATCH = """(condition) => {
    const met = new Function(`const $ = (s) => document.querySelector(s); return ${condition}`);
    let start;
    for (const type of ["keydown", "pointerup", "pointermove", "change"]) {
        addEventListener(type, (event) => (start = event.timeStamp), { capture: true, once: true });
    }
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


def fresh(lab: Lab, query: str) -> Lab:
    lab.open(f"{query}&seed={next(SEEDS)}").page.wait_for_selector(".lab-verdict")
    return lab


def paints_a_second(lab: Lab) -> str:
    lab.page.evaluate(COUNT_PAINTS)
    return f"{lab.page.evaluate(COUNT_FRAMES, 'paints'):.0f}"


def frame_rate(lab: Lab, query: str, slowdown: int = 1) -> str:
    devtools = fresh(lab, query).page.context.new_cdp_session(lab.page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    with lab.retraining():
        lab.button("Train").click()
    rate = paints_a_second(lab)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return rate


def grab_an_arrow(lab: Lab) -> None:
    fresh(lab, "panel=weights").to_end()
    lab.button("Weights of class 1").hover()
    lab.page.mouse.down()


def time_frames(browser: Browser, url: str) -> None:
    table("Frames a second in play", ["", "frames"])
    with window(browser, url) as lab:
        for name, query in PLAYS.items():
            row(name, frame_rate(lab, query))
        row("default run, CPU slowed 4×", frame_rate(lab, "", slowdown=4))
        grab_an_arrow(lab)
        lab.page.evaluate(CIRCLE, lab.pixel(2.5, 2.5))
        row("dragging an arrow", paints_a_second(lab))
    peer = streamlit("benchmarks/peers/chart_loop.py")
    with serve(*peer) as server, window(browser, server.url) as lab:
        lab.open(wait_for=".gtitle")
        rate = lab.page.evaluate(COUNT_FRAMES, "document.querySelector('.gtitle')?.textContent")
        row("a loop over `st.plotly_chart`", f"{rate:.1f}")


def time_opening(browser: Browser, url: str) -> None:
    table("Opening, in ms (median of 3)", ["", "first picture", "charts whole"])
    sights: dict[str, list[dict[str, float]]] = {}
    visits = {"first visit": "", "later visit": "", "100,000 iterations": "steps=100000"}
    visits["100,000 points, with a reference"] = "classes=12&points=8333&degree=3&refs=sklearn"
    for _ in range(3):
        with window(browser, url) as lab:
            lab.page.add_init_script(FIRST_SIGHT)
            for name, query in visits.items():
                lab.open(f"{query}&seed={next(SEEDS)}")
                lab.page.wait_for_function("seen.whole && seen.picture")
                sights.setdefault(name, []).append(lab.page.evaluate("seen"))
                lab.page.goto("about:blank")
    for name, seen in sights.items():
        row(name, *(f"{median(one[key] for one in seen):,.0f}" for key in ("picture", "whole")))


def answer_time(lab: Lab, action: Callable[[], object], condition: str = "") -> float:
    """With no condition, until the first frame of a new run."""
    lab.settle()
    lab.page.evaluate(STOPWATCH, condition or f"{CUE} && {CUE} !== '{lab.page.evaluate(CUE)}'")
    action()
    return lab.page.evaluate("Promise.race([elapsed, new Promise((_, no) => setTimeout(no, 6e4))])")


def showing(text: str) -> str:
    return f"$('.lab').textContent.includes({text!r})"


def answers(lab: Lab, query: str) -> Iterator[tuple[str, float]]:
    """Sliders move during play, and only ever one way."""
    for name in "Learning rate α", *["Spread"] * ("digits" not in query):
        press = partial(fresh(lab, query).slider(name).press, "ArrowLeft")
        yield f"{name} (median of 7)", median(answer_time(lab, press) for _ in range(7))
    fresh(lab, query).to_end()
    for name in "Point", "Weights", "Errors":
        yield f"{name} panel", answer_time(lab, lab.button(name).click, showing(f"{name} at"))
    drawn = "$('[data-chart=landscape] .main-svg')"
    yield "Landscape panel", answer_time(lab, lab.button("Landscape").click, drawn)
    lab.button("Compare").click()
    yield "Race three rates", answer_time(lab, lab.button("Race three rates").click)
    fresh(lab, query).to_end()
    for name in "Web page", "Data CSV", "Notebook", "PNG: Curves", "GIF":
        lab.button("Export").click()
        lab.settle()
        start = time.perf_counter()
        lab.download(lab.page.get_by_role("menuitem", name=name).first)
        yield name, 1000 * (time.perf_counter() - start)


def time_answers(browser: Browser, url: str) -> None:
    table("From a key or click to its result, in ms", ["", *SIZES])
    with window(browser, url) as lab:
        columns = [dict(answers(lab, query)) for query in SIZES.values()]
        for name in columns[0]:
            row(name, *(f"{one[name]:,.0f}" if name in one else "" for one in columns))
        grab_an_arrow(lab)
        loss, times = "document.querySelector('.lab-loss b').textContent", []
        for x in range(7):
            changed = f"![{lab.page.evaluate(loss)!r}, '– / –'].includes({loss})"
            times.append(answer_time(lab, partial(lab.page.mouse.move, *lab.pixel(x, 1)), changed))
        row("the loss under a dragged arrow (median of 7)", f"{median(times):.0f}", "", "")


def time_course(browser: Browser, url: str) -> None:
    """On a server that has not shown the course yet."""
    times = []
    with window(browser, url) as lab:
        slides = [slide for slide in built_in_course().slides if not slide.skipped]
        for before, slide in pairwise(slides):
            lab.open(f"slide={before.name}&stage=answer&present=1", wait_for=".lab .main-svg")
            arrived = f"$('.lab-sheet').dataset.slide === '{slide.name}'"
            times.append(answer_time(lab, partial(lab.page.keyboard.press, "PageDown"), arrived))
    print(
        f"\nFrom PageDown to the next slide: median {median(times):.0f} ms, most {max(times):.0f}."
    )


def time_uploads(browser: Browser, url: str) -> None:
    table("From choosing a file to its first frame", ["", "ms", "frames a second meanwhile"])
    measurements(100_000).to_csv(trees := io.BytesIO(), index=False)
    files = {"100,000 × 10": trees.getvalue()}
    files |= {f"{rows:,} × 784": pictures_csv(rows) for rows in (1000, 10_000)}
    for name, content in files.items():
        with window(browser, url) as lab:
            lab.open().choose("Data", "Your own file")
            lab.page.wait_for_selector(".lab-notice")
            painted = f"!$('.lab').hidden && {CUE} !== '{lab.page.evaluate(CUE)}'"
            first = answer_time(lab, partial(lab.upload, "data.csv", content), painted)
            lab.page.wait_for_selector("[data-chart=map0] .main-svg")
            row(name, f"{first:,.0f}", paints_a_second(lab))


def time_waiting_bar(browser: Browser, url: str) -> None:
    """By the browser's own recording of its screen."""
    frames: list[Any] = []
    with window(browser, url) as lab:
        fresh(lab, SIZES["98,000 points"]).to_end()
        devtools = lab.page.context.new_cdp_session(lab.page)

        def keep(frame: Any) -> None:
            frames.append(frame)
            devtools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

        devtools.on("Page.screencastFrame", keep)
        devtools.send("Page.startScreencast", {"format": "jpeg"})
        lab.page.evaluate("addEventListener('keydown', () => (window.pressed = Date.now()), true)")
        lab.nudge("Spread")
        pressed = lab.page.evaluate("pressed")
    for frame in frames:
        picture = Image.open(io.BytesIO(base64.b64decode(frame["data"]))).convert("L")
        if picture.crop((0, 0, 4, 2)).getextrema()[1] < 200:  # type: ignore[operator]
            after = 1000 * frame["metadata"]["timestamp"] - pressed
            return print(f"\nOn 98,000 points, the waiting bar is on screen after {after:.0f} ms.")
    print("\nOn 98,000 points, the waiting bar was never on screen.")


def main() -> None:
    if not (path := find_browser()):
        raise SystemExit(NO_BROWSER)
    with sync_playwright() as playwright, serve() as server:
        browser = playwright.chromium.launch(executable_path=path)
        for measure in (
            time_opening, time_frames, time_answers, time_course, time_uploads, time_waiting_bar,
        ):  # fmt: skip
            measure(browser, server.url)
