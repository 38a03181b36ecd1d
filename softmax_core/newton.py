"""Newton's method: w := w − t H⁻¹ ∂J/∂w, where the Hessian H is the loss's curvature.

One sample's Hessian is (diag(P) − P Pᵀ) ⊗ x xᵀ. Three things make the method safe:

- It works in whitened coordinates, so the features' units and overlap do not matter.
- Adding one vector to every class changes nothing, so H is singular. Holding the last class
  still removes that freedom.
- The step is damped: its length t is halved until the loss falls.
"""

from collections.abc import Callable

import numpy as np

from softmax_core.losses import squared_error
from softmax_core.model import Floats, predict, softmax
from softmax_core.objective import Objective, Position
from softmax_core.optimizers import GradientDescent

MOST_SOLVED_DIRECTLY = 150  # unknowns; beyond this, writing H out costs more than it saves
MOST_INSPECTED = 3000  # unknowns; beyond this, H is never written out
RIDGE = 1e-13  # keeps H invertible where the probabilities have rounded to 0 and 1
EPSILON = 2.0**-52  # the relative precision of float64


class Newton(GradientDescent):
    """Takes no learning rate: the curvature says how far to go."""

    def __init__(self, objective: Objective) -> None:
        super().__init__(objective)
        self.sizes = feature_sizes(objective)
        self.basis = whitening(objective, self.sizes)
        self.inputs = [self.basis.T @ objective.inputs[:, block] for block in objective.blocks]
        self.penalty = self.basis.T * objective.penalties @ self.basis
        self.free = objective.classes - 1
        self.unknowns = self.free * len(self.penalty)

    def slope(self, here: Position) -> Floats:
        """The mean loss's gradient, in whitened coordinates."""
        return here.gradient @ self.basis / self.objective.scale

    def steepness(self, here: Position) -> float:
        steepest = float(np.abs(self.slope(here)).max(initial=0))
        return steepest if steepest > self.rounding(here) else 0.0

    def rounding(self, here: Position) -> float:
        """How far off a score may be. With an offset of 1e9, its terms cancel to 7 digits."""
        return EPSILON * float((np.abs(here.weights) @ self.sizes).max())

    def step(self, here: Position, learning_rate: float) -> Position:
        if self.objective.loss is squared_error:
            # A bowl, with H = 2 x xᵀ + λ; whitening has made x xᵀ + λ the identity.
            hessian = 2 * np.eye(len(self.penalty)) - self.penalty
            move = np.linalg.solve(hessian, self.slope(here).T).T
        elif self.unknowns <= MOST_SOLVED_DIRECTLY:
            move = self.solve(self.hessian(self.probabilities(here)), here)
        else:
            P = self.probabilities(here)
            move = conjugate_gradients(self.hessian_times(P), self.slope(here), self.diagonal(P))
        return line_search(self.objective, here, move @ self.basis.T, self.rounding(here))

    def probabilities(self, here: Position) -> list[Floats]:
        inputs = self.objective.inputs
        return [softmax(here.weights @ inputs[:, block]) for block in self.objective.blocks]

    def hessian(self, probabilities: list[Floats]) -> Floats:
        free, n = self.free, len(self.penalty)
        outer, diagonal = np.zeros((free * n, free * n)), np.zeros((free * n, n))
        for P, inputs in zip(probabilities, self.inputs, strict=True):
            weighted = (P[:free, None] * inputs).reshape(free * n, inputs.shape[1])
            outer += weighted @ weighted.T
            diagonal += weighted @ inputs.T
        hessian = -outer.reshape(free, n, free, n) / self.objective.samples
        k = np.arange(free)
        hessian[k, :, k] += diagonal.reshape(free, n, n) / self.objective.samples + self.penalty
        hessian -= self.penalty[:, None] / self.objective.classes  # L2 sees centred weights
        return hessian.reshape(outer.shape) + RIDGE * np.eye(free * n)

    def solve(self, hessian: Floats, here: Position) -> Floats:
        slope = self.slope(here)
        move = np.zeros_like(slope)
        move[:-1] = np.linalg.solve(hessian, slope[:-1].ravel()).reshape(move[:-1].shape)
        return move - move.sum(axis=0) / len(move)

    def hessian_times(self, probabilities: list[Floats]) -> Callable[[Floats], Floats]:
        """v ↦ H v, without writing H out."""
        blocks = list(zip(probabilities, self.inputs, strict=True))

        def times(move: Floats) -> Floats:
            bend = np.zeros_like(move)
            for P, inputs in blocks:
                change = P * (move @ inputs)
                bend += (change - P * change.sum(axis=0)) @ inputs.T
            return bend / self.objective.samples + move @ self.penalty + RIDGE * move

        return times

    def diagonal(self, probabilities: list[Floats]) -> Floats:
        """About H's diagonal, averaged over the classes."""
        diagonal = self.penalty.diagonal() + RIDGE
        for P, inputs in zip(probabilities, self.inputs, strict=True):
            doubt = (P * (1 - P)).sum(axis=0) / self.free
            diagonal += inputs**2 @ doubt / self.objective.samples
        return diagonal

    def has_optimum(self, here: Position) -> bool:
        """Where the loss has levelled off: is this a minimum, or a slope that never ends?"""
        objective = self.objective
        if objective.l2 or objective.loss is squared_error or not self.unknowns:
            return True
        if here.weights.any() and all(
            (predict(here.weights @ objective.inputs[:, block]) == objective.labels[block]).all()
            for block in objective.blocks
        ):
            return False
        if self.unknowns > MOST_INSPECTED or self.steepness(here) > 1e-6:
            return True
        # Some of the classes may be separable. Then the loss is flat along the way that parts
        # them, and each step still shrinks the wrong classes' probabilities by a factor of e.
        # Nearly separable classes look the same at first, but settle within a few more steps.
        for _ in range(20 if self.unknowns <= MOST_SOLVED_DIRECTLY else 1):
            probabilities = self.probabilities(here)
            hessian = self.hessian(probabilities)
            move = self.solve(hessian, here)
            if np.linalg.eigvalsh(hessian)[0] < 10 * RIDGE + self.rounding(here):
                return False
            changes = zip(probabilities, (move @ x for x in self.inputs), strict=True)
            if max((change - (P * change).sum(axis=0)).max() for P, change in changes) < 0.5:
                return True
            here = line_search(objective, here, move @ self.basis.T, self.rounding(here))
        return False


def feature_sizes(objective: Objective) -> Floats:
    """The root of each feature's mean x² + λ, or 1 where that is 0."""
    squares = np.einsum("ji,ji->j", objective.inputs, objective.inputs) / objective.samples
    sizes = np.sqrt(squares + objective.penalties)
    return np.where(sizes > 0, sizes, 1)


def useful_directions(objective: Objective, sizes: Floats) -> Floats:
    """Directions for the weights (as columns): one an input, or one a sample if those are fewer."""
    n = len(objective.inputs) - objective.bias
    features, sizes = objective.inputs[:n], sizes[:n, None]
    origin = features[:, :1] * objective.bias  # from the first sample, a constant is exactly 0
    if n <= objective.samples:
        basis = np.eye(n) / sizes
    else:
        # A move at right angles to all samples changes no score, so the optimum makes none.
        # With L2, "right angles" are the penalty's, in the data's own units.
        span = (features - origin)[:, objective.bias :] * (sizes if objective.l2 else 1 / sizes)
        order = np.argsort(-np.abs(span).sum(axis=1))  # large rows first, or QR loses the small
        basis = np.linalg.qr(span[order]).Q[order.argsort()] / sizes
    if not objective.bias:
        return basis
    with_bias = np.zeros((n + 1, basis.shape[1] + 1))
    with_bias[:-1, :-1], with_bias[-1] = basis, np.append(-origin.T @ basis, 1)
    return with_bias


def whitening(objective: Objective, sizes: Floats) -> Floats:
    """Directions for the weights (as columns) along which x xᵀ + λ averages to the identity."""
    basis = useful_directions(objective, sizes)
    blocks = [basis.T * np.sqrt(objective.penalties * objective.samples)]
    blocks += [basis.T @ objective.inputs[:, block] for block in objective.blocks]
    squares, directions = np.linalg.eigh(sum(x @ x.T for x in blocks))
    if squares[0] < 1e-10 * squares[-1]:
        # Squaring has lost what tells near copies apart. The SVD is slower, but keeps it.
        _, roots, transposed = np.linalg.svd(np.linalg.qr(np.hstack(blocks).T, mode="r"))
        squares, directions = roots**2, transposed.T
    variances = squares / objective.samples
    distinct = variances > 1e-26  # the rest repeat other features, but for rounding
    basis = basis @ directions[:, distinct] / np.sqrt(variances[distinct])
    if objective.l2:  # turn it so that the penalty is diagonal, too
        basis = basis @ np.linalg.eigh(basis.T * objective.penalties @ basis).eigenvectors
    return basis


def line_search(objective: Objective, here: Position, move: Floats, blur: float = 0.0) -> Position:
    """Go along −move as far as helps. Returns `here` when no step does.

    A rise that rounding could explain, in the loss or by `blur` in the scores, is no rise.
    """
    promised = np.vdot(here.gradient, move)
    rounding = (1e-14 + blur) * (here.loss + objective.scale)
    for halvings in range(60):
        length = 0.5**halvings
        there = objective.at(here.weights - length * move)
        if there.loss <= here.loss - 1e-4 * length * promised + rounding:
            break
    else:
        return here
    # Far from the optimum the loss flattens as we go, and a longer step saves a whole Hessian.
    while length < 8 and np.vdot(there.gradient, move) > 0.15 * promised > 1e-3 * here.loss:
        length *= 2
        further = objective.at(here.weights - length * move)
        if not further.loss < there.loss:
            break
        there = further
    return there


def conjugate_gradients(
    times: Callable[[Floats], Floats], target: Floats, diagonal: Floats
) -> Floats:
    """Solve H x = target from products with H alone, more exactly as the target gets small.

    Dividing by H's rough diagonal (preconditioning) makes for fewer products.
    """
    solution, residual, direction = np.zeros_like(target), target, target / diagonal
    size, square = np.vdot(residual, direction), np.vdot(target, target)
    enough = square * min(0.1, square**0.25)
    for _ in range(2 * target.size):
        if np.vdot(residual, residual) <= enough:
            break
        bent = times(direction)
        length = size / np.vdot(direction, bent)
        solution += length * direction
        residual = residual - length * bent
        evened = residual / diagonal
        size, previous = np.vdot(residual, evened), size
        direction = evened + size / previous * direction
    return solution
