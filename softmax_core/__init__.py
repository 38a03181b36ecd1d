"""Softmax regression in NumPy. Read model, losses, objective, optimizers and training, in turn."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from softmax_core.estimator import SoftmaxRegression

__all__ = ["SoftmaxRegression"]

# Until it has freed one large piece of memory, glibc hands a step's arrays back to the system
# after every step, which doubles the step's time.
bytes(4_000_000)


def __getattr__(name: str) -> Any:
    """The classifier brings in scikit-learn, which costs a second and 150 MB: only on demand."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from softmax_core import estimator

    return getattr(estimator, name)
