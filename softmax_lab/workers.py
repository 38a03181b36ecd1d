"""Processes that train short runs, so that the server's own Python is free for the pages.

They are plain subprocesses. multiprocessing would import Streamlit into each, which triples its
memory, and would leave them behind if the server were killed. These end when their input does.
"""

import logging
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from threadpoolctl import threadpool_limits

from softmax_core.runs import Recipe, Run
from softmax_core.datasets import Dataset, Split

WORKERS = 2  # they train as fast as one server can show the results

_queue = ThreadPoolExecutor(WORKERS, "worker")
_own = threading.local()  # each of the queue's threads keeps one process


def finish(run: Run) -> None:
    """Wait for a turn, and have a worker train this run."""
    bare = Split(*(Dataset(part.X, part.y, part.class_names, ()) for part in run.data))
    if record := _queue.submit(_ask, bare, run.recipe).result():
        run.finish_from(record)
    else:
        run.advance()


def _start() -> Popen[bytes]:
    # Else Linux's allocator returns and fetches the same few megabytes, for a fifth of the time.
    keep_memory = {"MALLOC_TRIM_THRESHOLD_": "16000000", "MALLOC_MMAP_THRESHOLD_": "4000000"}
    return Popen(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parent.parent,
        env=os.environ | keep_memory,
        stdin=PIPE,
        stdout=PIPE,
        pipesize=2**20,
    )


def _ask(data: Split, recipe: Recipe) -> dict[str, Any] | None:
    """The run's record, or None if the worker has gone. The next run then starts another."""
    try:
        if not hasattr(_own, "process"):
            _own.process = _start()
        _own.process.stdin.write(pickle.dumps((data, recipe)))
        _own.process.stdin.flush()
        return pickle.load(_own.process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        logging.getLogger(__name__).warning("A worker failed (%r); training without it.", error)
        if process := vars(_own).pop("process", None):
            process.kill()
            process.wait()
        return None


def _serve() -> None:
    threadpool_limits(1)
    if hasattr(os, "nice"):
        os.nice(5)  # where cores are few, pictures come first
    while True:
        record = Run(*pickle.load(sys.stdin.buffer)).advance().record
        sys.stdout.buffer.write(pickle.dumps(record))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        _serve()
