"""Four classic tables. README.md, beside this file, names their sources."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

PIXELS = tuple(f"pixel_{row}_{column}" for row in range(8) for column in range(8))

# Each table opens on a label and on features that teach well.
CLASSICS: dict[str, tuple[tuple[str, ...], str]] = {
    "iris": (("petal length (cm)", "petal width (cm)"), "species"),
    "wine": (("alcohol", "flavanoids"), "cultivar"),
    "penguins": (("bill_length_mm", "bill_depth_mm"), "species"),
    "digits": (PIXELS, "digit"),
}


@cache
def classic_table(name: str) -> "pd.DataFrame":
    import pandas as pd  # here, so that generated data needs NumPy alone

    return pd.read_csv(Path(__file__).with_name(f"{name}.csv"))
