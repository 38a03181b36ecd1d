"""The host in a notebook's cell. Students' shapes are the textbook's: one row a sample."""

from softmax_lab.notebook.checking import check_gradient
from softmax_lab.notebook.watching import watch

__all__ = ["check_gradient", "watch"]
