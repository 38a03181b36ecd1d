"""The loss on a plane through zero weights, and the shadows of the runs on it.

One axis points at the optimum. The other is the main direction of the runs' steps, with the first
taken out: that shows the valley and the zigzag, which the direction of the positions hides.
"""

import numpy as np

from softmax_core.model import Floats
from softmax_core.objective import Objective
from softmax_core.runs import Run
from softmax_core.runs.references import Work, optimum, optimum_recipe
from softmax_lab.scene.experiment import Experiment
from softmax_lab.scene.references import is_sought
from softmax_lab.scene.style import Scene, packed

GRID_WORK = 2e7  # nodes × scores
FEWEST_NODES, MOST_NODES = 21, 61  # along each side
MOST_STEPS = 500  # of a run, to find their direction by
WRECKED = 30  # times the loss at zero weights; past that, a path may leave the picture
LEVELS = 12


def surveying(experiments: list[Experiment], focus: int) -> Work[Scene]:
    """The landscape of one run's loss. Runs of another model, or on other data, have no path."""
    here = experiments[focus]
    yield from here.studying("optimum", optimum)
    best, objective = here.findings["optimum"], here.run.objective
    runs = {i: one.run for i, one in enumerate(experiments) if _same_loss(one, here)}
    first = objective.at(objective.zeros()).loss / objective.scale
    paths = {i: _flat(run, run.weights) for i, run in runs.items()}
    sane = {i: _sane(run, first) for i, run in runs.items()}

    goal = _flat(here.run, best[0][None])[0] if best else paths[focus][sane[focus]][-1]
    steps = (_flat(run, run.next_weights - run.weights)[sane[i]] for i, run in runs.items())
    axes = _axes(goal, np.vstack([some[:MOST_STEPS] for some in steps]))
    shadows = np.vstack([(0, 0), axes @ goal, *(paths[i][sane[i]] @ axes.T for i in runs)])
    planes = axes.reshape(2, objective.classes, -1)

    length = float(shadows[1, 0]) or 1.0
    low, high = shadows[:, 0].min(), max(1.1 * shadows[:, 0].max(), 1.7 * length)
    half = max(1.15 * np.abs(shadows[:, 1]).max(), (yield from _wall(objective, planes, length)))
    nodes = int(np.clip((GRID_WORK / objective.targets.size) ** 0.5, FEWEST_NODES, MOST_NODES))
    xs, ys = np.linspace(low - 0.12 * (high - low), high, nodes), np.linspace(-half, half, nodes)
    losses = yield from mean_losses(objective, planes, xs, ys)

    floor = min(float(losses.min()), best[1] if best else np.inf)
    heights = np.geomspace(0.012 * max(first - floor, 1e-9), np.ptp(losses) + 1e-9, LEVELS)
    levels = {float(f"{floor + height:.{2 if height > floor / 8 else 3}g}") for height in heights}
    reach = 1000 * max(high - low, half)  # a canvas gives up on lines that are far longer
    return {
        "axes": packed(axes, "f4"),
        "x": xs[[0, -1]].tolist(),
        "y": ys[[0, -1]].tolist(),
        "losses": packed(losses),
        "floor": floor,
        "levels": sorted(level for level in levels if level > floor),
        "optimum": {"x": float(shadows[1, 0]), "loss": best[1]} if best else None,
        "bottomless": not best and is_sought(here.run),
        "paths": [
            packed(np.clip(paths[i] @ axes.T, -reach, reach)) if i in runs else None
            for i in range(len(experiments))
        ],
    }


def mean_losses(objective: Objective, planes: Floats, xs: Floats, ys: Floats) -> Work[Floats]:
    """The mean objective at x × planes[0] + y × planes[1], one row a y. Scores add up likewise."""
    losses = np.zeros((len(ys), len(xs)))
    for block in objective.blocks:
        along, across = planes @ objective.inputs[:, block]
        for row, y in zip(losses, ys, strict=True):
            scores = xs[:, None, None] * along + y * across
            row += objective.loss(scores, objective.targets[:, block])[0] / objective.samples
            yield
    for row, y in zip(losses, ys, strict=True):
        row += objective.penalty(xs[:, None, None] * planes[0] + y * planes[1])
    return losses


def _same_loss(first: Experiment, second: Experiment) -> bool:
    models = {optimum_recipe(one.run.recipe) for one in (first, second)}
    return first.data.key == second.data.key and len(models) == 1


def _flat(run: Run, stack: Floats) -> Floats:
    """Adding one vector to every class changes no probability, so softmax's are centred."""
    if run.recipe.loss == "softmax":
        stack = stack - stack.mean(axis=1, keepdims=True)
    return stack.reshape(len(stack), -1)


def _sane(run: Run, first: float) -> np.ndarray:
    losses = run.losses[run.steps] / run.objective.scale
    return losses <= max(WRECKED * first, losses[0])


def _axes(goal: Floats, steps: Floats) -> Floats:
    """Two rows of length 1, at right angles."""
    along = goal / np.linalg.norm(goal) if goal.any() else np.eye(1, len(goal))[0]
    steps = np.nan_to_num(steps, posinf=0, neginf=0)
    sideways = steps - np.outer(steps @ along, along)
    mix = np.linalg.eigh(sideways @ sideways.T)[1][:, -1] if len(steps) < len(goal) else None
    across = np.linalg.eigh(sideways.T @ sideways)[1][:, -1] if mix is None else mix @ sideways
    # Where the steps never leave the first axis, this finds some other direction.
    across = np.linalg.qr(np.column_stack([along, across]))[0][:, 1]
    return np.array([along, across * np.sign(across[np.abs(across).argmax()])])


def _wall(objective: Objective, planes: Floats, length: float) -> Work[float]:
    """How far across from the goal the loss is as high again as at zero weights."""
    first, across = objective.at(objective.zeros()).loss, length
    for _ in range(30):
        if objective.at(length * planes[0] + across / 1.5 * planes[1]).loss < 1.5 * first:
            break
        across /= 1.5
        yield
    return across
