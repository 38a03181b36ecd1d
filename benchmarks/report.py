"""Timing, and tables in Markdown."""

import time
from collections.abc import Callable, Iterable


def quickest(*contenders: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """Each one's best time. They take turns, so that a slow spell of the machine hits all."""
    best = [float("inf")] * len(contenders)
    started, rounds = time.perf_counter(), 0
    while (spent := time.perf_counter() - started) < seconds or (rounds < 3 and spent < 20):
        rounds += 1
        for i, contender in enumerate(contenders):
            start = time.perf_counter()
            contender()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def ms(seconds: float) -> str:
    return f"{1000 * seconds:.3g}" if seconds < 0.1 else f"{1000 * seconds:,.0f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title: str, header: Iterable[str]) -> None:
    names = list(header)
    print(f"\n{title}\n")
    row(*names)
    row("---", *["--:"] * (len(names) - 1))
