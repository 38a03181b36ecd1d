"""Gradients as students write them."""

import numpy as np


def softmax(Z, max_axis=1, sum_axis=1):
    exponentials = np.exp(Z - Z.max(max_axis, keepdims=True))
    return exponentials / exponentials.sum(sum_axis, keepdims=True)


def summed(W, X, Y):
    return X.T @ (softmax(X @ W) - Y)


def mean(W, X, Y):
    return summed(W, X, Y) / len(X)


def with_probabilities(make):
    return lambda W, X, Y: X.T @ (make(X @ W) - Y) / len(X)


naive = with_probabilities(lambda Z: np.exp(Z) / np.exp(Z).sum(1, keepdims=True))
