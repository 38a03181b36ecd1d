"""Softmax regression in NumPy. Read model, losses, optimizers and training, in that order."""

from softmax_core.estimator import SoftmaxRegression

__all__ = ["SoftmaxRegression"]
