"""Read a column as classes, named as the file writes them."""

import json
import re
import unicodedata

import numpy as np
import pandas as pd

from softmax_core.tables.limits import MAX_CLASSES, SAMPLE_ROWS
from softmax_core.tables.numerals import BLANKS, UNITS, WITH_POINT, parse_numbers

# How a numeric column writes its values, such as {"1": "01", "nan": "NA"}.
Spellings = dict[str, str]


def find_spellings(cells: pd.Series, numbers: np.ndarray, decimal: str) -> Spellings | None:
    """What it takes to get a possible label's text back from its numbers.

    None if nothing would do: one number stands for two classes, as with 1 and 01.
    """
    # The top rows rule out most columns, far more cheaply than all rows would.
    if any(len(pd.unique(part)) > MAX_CLASSES + 1 for part in (numbers[:SAMPLE_ROWS], numbers)):
        return {}
    distinct = pd.Series(cells.unique())
    spellings: Spellings = {}
    for number, cell in zip(parse_numbers(distinct, decimal), distinct, strict=True):
        text = "" if cell in BLANKS else cell
        earlier = spellings.setdefault(_plain_text(number), text)
        if _without_point(earlier) != _without_point(text):
            return None if _has_repeats(numbers) else {}
    return {plain: text for plain, text in spellings.items() if text not in (plain, "")}


def stored_spellings(table: pd.DataFrame) -> dict[str, Spellings]:
    """The spellings that `read_table` left on a table, by column."""
    spellings: dict[str, Spellings] = json.loads(table.attrs.get("spellings", "{}"))
    return spellings


def label_texts(column: pd.Series, spellings: Spellings) -> pd.Series:
    """Each row's class name, or NaN where the cell is blank. "NA" is still text here."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    names = []
    first_spelling: dict[str, str] = {}
    for plain in map(_plain_text, values.tolist()):
        name = spellings.get(plain, plain)
        name = first_spelling.setdefault(_without_point(name), name)
        names.append(None if name in BLANKS else name)
    return pd.Series(pd.array(names, dtype="str").take(codes))


def sort_classes(names: list[str]) -> list[str]:
    """Numbers by value, so that 10 follows 9, and then words."""

    def place(name: str) -> tuple[bool, float, str]:
        number = name.replace(",", ".")
        if WITH_POINT.fullmatch(number):
            return False, float(re.sub(f"[ '{UNITS}]", "", number)), name
        return True, 0.0, name

    return sorted(names, key=place)


def find_lookalikes(names: list[str]) -> tuple[str, str] | None:
    """Two names like "Male" and "male.", which may be one class typed in two ways."""
    seen: dict[str, str] = {}
    for name in names:
        word = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if len(word) > 2 and word in seen:  # Short codes, like the genotypes Aa and AA, differ.
            return seen[word], name
        seen[word] = name
    return None


def _plain_text(value: object) -> str:
    if value is None or value is pd.NA or value is pd.NaT:
        return "nan"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return unicodedata.normalize("NFC", str(value).strip())


def _without_point(name: str) -> str:
    """1 and 1.0 are one class."""
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", name)


def _has_repeats(numbers: np.ndarray) -> bool:
    """A label's values repeat; the few measurements of a tiny table do not."""
    present = numbers[~np.isnan(numbers)]
    return len(pd.unique(present)) < len(present)
