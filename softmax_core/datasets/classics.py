"""Three classic tables. README.md, beside this file, names their sources."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Each table opens on a label and a pair of features that teach well.
CLASSICS = {
    "iris": (("petal length (cm)", "petal width (cm)"), "species"),
    "wine": (("alcohol", "flavanoids"), "cultivar"),
    "penguins": (("bill_length_mm", "bill_depth_mm"), "species"),
}


@cache
def classic_table(name: str) -> "pd.DataFrame":
    import pandas as pd  # here, so that generated data needs NumPy alone

    return pd.read_csv(Path(__file__).with_name(f"{name}.csv"))
