"""A visitor's own course. Only their tab has the secret that brings it back after a reload."""

import secrets
import threading

from cachetools import TTLCache

from softmax_lab.course.slides import Course

KEPT_SECONDS = 24 * 60 * 60
KEPT_CHARACTERS = 2e6  # of all files together; read, they take some thirty times as many bytes

_kept = TTLCache[str, Course](KEPT_CHARACTERS, KEPT_SECONDS, getsizeof=lambda one: len(one.source))
_lock = threading.Lock()


def keep(course: Course, secret: str | None) -> str:
    secret = secret or secrets.token_urlsafe()
    with _lock:
        _kept[secret] = course
    return secret


def take_back(secret: str) -> Course | None:
    with _lock:
        return _kept.get(secret)
