"""Caches for a server that many share, where those of functools fall short."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """Bounded by the size of what it holds, where lru_cache can only count.

    `size` takes the arguments of `make`. What was used longest ago goes first.
    """

    def __init__(self, make: Callable[..., T], size: Callable[..., float], limit: float) -> None:
        self._make, self._size, self._room = make, size, limit
        self._entries: OrderedDict[tuple[Any, ...], T] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, *arguments: Any) -> T:
        with self._lock:
            if arguments not in self._entries:
                self._entries[arguments] = self._make(*arguments)
                self._room -= self._size(*arguments)
            self._entries.move_to_end(arguments)
            value = self._entries[arguments]
            while self._room < 0:
                self._room += self._size(*self._entries.popitem(last=False)[0])
            return value


class Remembered(Generic[T]):
    """Like cached_property, which in Python 3.11 makes every visitor wait for any other's."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, _: type) -> T:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
