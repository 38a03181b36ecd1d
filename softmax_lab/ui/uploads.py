"""Where an upload waits for a visitor who has gone: a closed lid, a lost network, a reload."""

import threading
from collections.abc import Callable
from time import monotonic
from weakref import WeakValueDictionary, finalize

from cachetools import TTLCache

from softmax_lab.data.tables import Upload
from softmax_lab.ui import memory

KEPT_SECONDS = 30 * 60
SWEEP_SECONDS = 10
KEPT_BYTES = 250e6  # past this, the file whose visitor left first is dropped


def waiting_room(seconds: float, timer: Callable[[], float] = monotonic) -> TTLCache[str, Upload]:
    return TTLCache(KEPT_BYTES, seconds, timer, getsizeof=lambda one: len(one.content))


_known = WeakValueDictionary[str, Upload]()  # a page may be back before it has been missed
_waiting = waiting_room(KEPT_SECONDS)
_lock = threading.Lock()
_freed: set[str] = set()  # the secrets of those that have let memory go since the last sweep


def admit(upload: Upload) -> None:
    _known[upload.secret] = upload
    finalize(upload, _freed.add, upload.secret)


def put_aside(upload: Upload) -> None:
    upload.tables = type(upload.tables)(upload.tables.maxsize)  # they can be read again
    _freed.add(upload.secret)
    with _lock:
        if upload.secret in _known and len(upload.content) <= _waiting.maxsize:
            _waiting[upload.secret] = upload


def take_back(secret: str) -> Upload | None:
    with _lock:
        _waiting.expire()
        return _waiting.pop(secret, None) or _known.get(secret)


def forget(upload: Upload) -> None:
    with _lock:
        _known.pop(upload.secret, None)
        _waiting.pop(upload.secret, None)


def sweep() -> None:
    with _lock:
        _waiting.expire()
    if _freed:
        _freed.clear()
        memory.give_back()
