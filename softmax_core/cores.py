"""Large data on several cores. NumPy lets other threads run while it works on a block."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from itertools import starmap
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from softmax_core.objective import Objective

_cores = threading.Lock()  # one fit at a time has them, and puts their limit back


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def on_all_cores(objective: Objective) -> Iterator[None]:
    """Take over the threads of NumPy's matrix products, so that limits set on those hold here."""
    if len(objective.blocks) == 1 or not _cores.acquire(blocking=False):
        yield
        return
    try:
        threads = min((library["num_threads"] for library in _blas().info()), default=1)
        warn_alike = partial(np.seterr, **np.geterr())
        with _blas().limit(limits=1), ThreadPoolExecutor(threads, initializer=warn_alike) as pool:
            objective.map_blocks = partial(_share_out, pool, threads)
            yield
    finally:
        objective.map_blocks = map
        _cores.release()


def _share_out(
    pool: ThreadPoolExecutor, threads: int, work: Callable[..., Any], *arguments: Iterable[Any]
) -> list[Any]:
    """Like map. Each thread takes a stretch of the blocks, and this one takes the first."""
    jobs = list(zip(*arguments, strict=False))
    size = math.ceil(len(jobs) / threads)
    first, *rest = (starmap(work, jobs[i : i + size]) for i in range(0, len(jobs), size))
    others = [pool.submit(lambda results: [*results], stretch) for stretch in rest]
    return [*first, *(result for other in others for result in other.result())]
