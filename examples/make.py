"""Writes the lab's notebooks from lab.toml: python -m examples.make [--solved] [folder]"""

import argparse
import re
import tomllib
from pathlib import Path

from softmax_lab.exports.cells import code_cell, ipynb, markdown_cell
from softmax_lab.text import LANGUAGES

HERE = Path(__file__).parent
SOLUTION = re.compile(r"^( *)# <solution>\n(.*?)^ *# </solution>\n", re.MULTILINE | re.DOTALL)


def lab(lang: str, solved: bool) -> bytes:
    source = tomllib.loads((HERE / "lab.toml").read_text(encoding="utf-8"))
    phrases = {key: words[lang] for key, words in source["phrases"].items()}
    cells = []
    for cell in source["cells"]:
        if lang in cell:
            cells.append(markdown_cell(cell[lang].strip()))
        if "code" in cell:
            code = SOLUTION.sub(r"\2" if solved else r"\1# «yours»\n\1...\n", cell["code"])
            cells.append(code_cell(re.sub(r"«(\w+)»", lambda key: phrases[key[1]], code).strip()))
    return ipynb(cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solved", action="store_true", help="with the solutions filled in")
    parser.add_argument("folder", type=Path, nargs="?", default=HERE)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for lang in LANGUAGES:
        path = options.folder / f"lab-{lang}{'-solved' * options.solved}.ipynb"
        path.write_bytes(lab(lang, options.solved))
        print(path)
