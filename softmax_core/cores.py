"""Large data on several cores. NumPy lets other threads run while it works on a block."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial

import numpy as np
from threadpoolctl import ThreadpoolController

from softmax_core.objective import Objective


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def on_all_cores(objective: Objective) -> Iterator[None]:
    """Take over the threads of NumPy's matrix products, so that limits set on those hold here."""
    if len(objective.blocks) == 1:
        yield
        return
    threads = min((library["num_threads"] for library in _blas().info()), default=1)
    same_warnings = partial(np.seterr, **np.geterr())
    with _blas().limit(limits=1), ThreadPoolExecutor(threads, initializer=same_warnings) as pool:
        objective.map = pool.map if threads > 1 else map
        yield
    objective.map = map
