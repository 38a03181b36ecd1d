"""Where an upload waits for a visitor who has gone: a closed lid, a lost network, a reload."""

import threading
from weakref import WeakValueDictionary

from cachetools import TTLCache

from softmax_lab.data.tables import Upload

KEPT_SECONDS = 30 * 60
SWEEP_SECONDS = 10
KEPT_BYTES = 250e6  # past this, the file whose visitor left first is dropped

_known = WeakValueDictionary[str, Upload]()
_waiting = TTLCache[str, Upload](KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda one: len(one.content))
_lock = threading.Lock()


def admit(upload: Upload) -> None:
    _known[upload.secret] = upload


def put_aside(upload: Upload) -> None:
    upload.tables = type(upload.tables)(upload.tables.maxsize)  # they can be read again
    with _lock:
        _waiting[upload.secret] = upload


def take_back(secret: str) -> Upload | None:
    with _lock:
        _waiting.expire()
        return _waiting.pop(secret, None) or _known.get(secret)


def forget(upload: Upload) -> None:
    _known.pop(upload.secret, None)


def sweep() -> None:
    with _lock:
        _waiting.expire()
