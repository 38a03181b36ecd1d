"""The files that a published page needs, each compressed, since not every host compresses."""

import gzip
import io
import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from softmax_core.datasets import CLASSICS
from softmax_core.tables import TableError
from softmax_lab.data.columns import Columned, Columns
from softmax_lab.data.stored import StoredTable
from softmax_lab.data.tables import Table, table_for
from softmax_lab.player import assets
from softmax_lab.settings import Settings
from softmax_lab.site import runtime
from softmax_lab.site.host import BAGGAGE, Baggage

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
LEFT_BEHIND = {
    "ui",
    "notebook",
    "exports",
    "tables",
    "home",
}  # packages that the browser cannot use
NOTICES = f"""This page carries the following, each under its own licence.

Pyodide {runtime.PYODIDE}, unchanged: Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/.
Its source is at https://github.com/pyodide/pyodide. It holds Python {runtime.PYTHON},
Copyright (c) 2001 Python Software Foundation; All Rights Reserved, under the PSF License, which is
at https://docs.python.org/3/license.html with those of the libraries in it.

plotly.js: MIT License, with its notices in its file. NumPy {runtime.NUMPY}, without its tests, the
font and the data sets follow."""


def stored(table: Table, choices: Iterable[Columns], keep_na: bool = False) -> StoredTable:
    """Only these choices of columns travel: of the others, not even the names."""
    datasets = {}
    guess: Columns = (), ""
    for features, label in choices:
        with suppress(TableError):
            chosen = Settings(features=features, label=label, keep_na=keep_na)
            datasets[features, label] = table.dataset(chosen)
    used = {name for features, label in datasets for name in (*features, label)}
    with suppress(TableError):
        *likely, label = (name * (name in used) for name in (*table.guess()[0], table.guess()[1]))
        guess = tuple(likely), label
    labels = {label for _, label in datasets}
    surveys = {label: [n for n in table.survey(label)[0] if n in used] for label in sorted(labels)}
    return StoredTable(table.rows, table.width, guess, surveys, datasets)


def built_in_table(name: str) -> StoredTable:
    table, opening = table_for(Settings(name), None), CLASSICS[name]
    labels = [opening[1]] if name == "digits" else table.frame.columns
    singles = [((column,), label) for label in labels for column in table.offered]
    return stored(table, [opening, *singles])


def built_in_tables(names: Iterable[str] = CLASSICS) -> dict[str, Columned]:
    return {name: built_in_table(name) for name in names}


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Not compressed inside: the browser's gzip is far quicker than Pyodide's."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files:
            archive.writestr(ZipInfo(name), file)
    return content.getvalue()


def _unzipped(name: str) -> Iterator[tuple[str, bytes]]:
    with ZipFile(runtime.cache() / name) as archive:
        yield from ((name, archive.read(name)) for name in archive.namelist())


def _our_source() -> Iterator[tuple[str, bytes]]:
    for package in "softmax_core", "softmax_lab":
        for path in sorted((ROOT / package).rglob("*")):
            name = path.relative_to(ROOT)
            wanted = path.suffix == ".py" or (path.suffix == ".toml" and "text" in name.parts)
            if wanted and not LEFT_BEHIND & set(name.parts):
                yield name.as_posix(), path.read_bytes()


def _is_used(name: str) -> bool:
    """Of NumPy's wheel."""
    unused = "/tests/", "/f2py/", "/testing/", "_tests."
    return name.endswith((".py", ".so")) and not any(part in name for part in unused)


def packed(content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0)


def runtime_files(baggage: Baggage) -> Iterator[tuple[str, bytes]]:
    for name in runtime.CHECKSUMS:
        if name == runtime.WHEEL:
            yield "numpy.zip", packed(_zipped(one for one in _unzipped(name) if _is_used(one[0])))
        elif name.endswith(".zip"):
            yield name, packed(_zipped(_unzipped(name)))
        else:
            yield name, packed((runtime.cache() / name).read_bytes())
    yield "lab.zip", packed(_zipped([*_our_source(), (BAGGAGE, pickle.dumps(baggage, 4))]))
    yield assets.PLOTLY, packed(assets.scripts()[assets.PLOTLY])


def notices() -> str:
    numpy = [text for name, text in _unzipped(runtime.WHEEL) if "/licenses/" in name]
    font, data = assets.HERE / "font", ROOT / "softmax_core" / "datasets"
    ours = font / "README.md", font / "GUST-FONT-LICENSE.txt", data / "README.md"
    texts = [*numpy, *(path.read_bytes() for path in ours)]
    return "\n\n".join([NOTICES, *(text.decode() for text in texts)])
