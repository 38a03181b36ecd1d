"""What the user has chosen: the Settings of a run, and the View of it. Together, the URL."""

from softmax_lab.settings.fields import (
    CONTROLS,
    FIELDS,
    LETTERS,
    MOST_CHANGES,
    MOST_EDITS,
    MOST_POINTS,
    NO_FEATURE,
    SHAPING,
    SHIFT,
    TABLE_CHOICES,
    Settings,
    View,
    bounds,
    options,
)
from softmax_lab.settings.kinds import ALL, Spot

__all__ = [
    "ALL", "CONTROLS", "FIELDS", "LETTERS", "MOST_CHANGES", "MOST_EDITS", "MOST_POINTS",
    "NO_FEATURE", "SHAPING", "SHIFT", "TABLE_CHOICES", "Settings", "Spot", "View", "bounds",
    "options",
]  # fmt: skip
