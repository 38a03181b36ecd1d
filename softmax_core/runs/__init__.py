"""Training, remembered well enough to replay it."""

from softmax_core.runs.recipe import NEWTON_STEPS, Recipe
from softmax_core.runs.run import SNAPSHOTS, Run, snapshot_steps

__all__ = ["NEWTON_STEPS", "SNAPSHOTS", "Recipe", "Run", "snapshot_steps"]
