"""Calling a student's function, and telling them what went wrong where they can see it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from softmax_core.model import Floats
from softmax_lab.text import LANGUAGES, Text

Gradient = Callable[[Floats, Floats, Floats], Any]  # of W, X and Y
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def words_in(lang: str) -> Text:
    if lang not in LANGUAGES:
        raise ValueError(f"lang must be one of {list(LANGUAGES)}, not {lang!r}.")
    return Text(lang)


def call(gradient: Gradient, W: Floats, X: Floats, Y: Floats, when: str, t: Text) -> Any:
    if not callable(gradient):
        raise ValueError(t("watch.function", kind=type(gradient).__name__))
    try:
        return gradient(W.copy(), X.copy(), Y.copy())
    except Exception as error:
        error.add_note(t("watch.raised", when=when, W=W.shape, X=X.shape, Y=Y.shape))
        raise


def as_matrix(result: Any) -> Floats | None:
    """None if it is not an array of numbers."""
    try:
        return None if result is None else np.array(result, float)
    except (TypeError, ValueError):
        return None


def without_our_frames(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A traceback then begins at the student's own line, and not ten frames of ours before it."""

    @wraps(function)
    def trimming(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        __tracebackhide__ = True  # IPython then leaves this frame out too
        try:
            return function(*arguments, **options)
        except Exception as error:
            rest = error.__traceback__
            while rest and str(rest.tb_frame.f_globals.get("__package__")).startswith("softmax_"):
                rest = rest.tb_next
            if rest or isinstance(error, ValueError):  # any other is a fault of ours
                error.__traceback__ = rest
            raise

    return trimming
