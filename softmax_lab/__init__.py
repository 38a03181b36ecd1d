"""All that is shown. The maths comes from softmax_core."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from softmax_lab.notebook import check_gradient, watch

__all__ = ["check_gradient", "watch"]


def __getattr__(name: str) -> Any:
    """On demand, since the other hosts have no use for these."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from softmax_lab import notebook

    return getattr(notebook, name)
