"""read_table against a bare pandas.read_csv, on 100,000 rows and 10 columns."""

import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.report import ms, quickest, row, table
from softmax_core.datasets import classic_table
from softmax_core.tables import read_table


def measurements(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    kinds = random.integers(0, 4, rows)
    values = (random.normal(size=(rows, 9)) + kinds[:, None]).round(3)
    frame = pd.DataFrame(values, columns=[f"size {j}" for j in range(9)])
    return frame.assign(kind=np.array(["oak", "elm", "ash", "松"])[kinds])


def pictures_csv(rows: int) -> bytes:
    """A file like MNIST's: the digits, enlarged to 28 × 28, shifted and speckled, label first."""
    random = np.random.default_rng(0)
    digits = classic_table("digits").to_numpy()
    digits = digits[random.integers(0, len(digits), rows)]
    large = np.kron(digits[:, :-1].reshape(rows, 8, 8), np.ones((3, 3)))
    large = (16 * large * random.uniform(0.7, 1.1, large.shape)).clip(0, 255)
    pictures = np.zeros((rows, 28, 28), np.uint8)
    for picture, digit, (y, x) in zip(
        pictures, large, random.integers(1, 4, (rows, 2)), strict=True
    ):
        picture[y : y + 24, x : x + 24] = digit
    cells = np.column_stack([digits[:, -1], pictures.reshape(rows, -1)])
    header = ["label", *(f"pixel{j}" for j in range(28 * 28))]
    return "\n".join(",".join(map(str, line)) for line in [header, *cells.tolist()]).encode()


def _bare(content: bytes, options: dict[str, Any]) -> object:
    return pd.read_csv(io.BytesIO(content), **options)


def main() -> None:
    frame = measurements(100_000)
    gappy = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.05)
    forms: dict[str, tuple[pd.DataFrame, dict[str, Any]]] = {
        "commas": (frame, {}),
        "5% of the cells empty": (gappy, {}),
        "semicolons, decimal commas": (frame, {"sep": ";", "decimal": ","}),
        "tabs, UTF-16": (frame, {"sep": "\t", "encoding": "utf-16"}),
        "GBK": (frame, {"encoding": "gbk"}),
        "spaces": (frame.rename(columns=lambda name: name.replace(" ", "")), {"sep": " "}),
    }
    table("Reading a table, in ms", ["file", "ours", "read_csv, told the form", "ours ÷ read_csv"])
    for name, (data, options) in forms.items():
        data.to_csv(file := io.BytesIO(), index=False, **options)
        content = file.getvalue()
        assert read_table(content, name="a.csv").shape == frame.shape
        read = partial(read_table, content, name="a.csv")
        ours, theirs = quickest(read, partial(_bare, content, options))
        row(name, ms(ours), ms(theirs), f"{ours / theirs:.1f}")
