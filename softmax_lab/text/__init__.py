"""Every text, in one catalogue a language: the TOML files of the folder named after it."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "zh": "中文"}


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def catalogue(lang: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for path in sorted((Path(__file__).parent / lang).glob("*.toml")):
        texts.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))
    return texts


@cache
def _section(lang: str, prefix: str) -> list[tuple[str, str]]:
    texts = catalogue(lang).items()
    return [(key.removeprefix(prefix), text) for key, text in texts if key.startswith(prefix)]


@dataclass(frozen=True)
class Text:
    """`Text("zh")("player.play")` is the text of that key, with its placeholders filled in."""

    lang: str = "en"

    def __call__(self, key: str, /, **values: Any) -> str:
        return catalogue(self.lang)[key].format(**values)

    def section(self, name: str) -> dict[str, str]:
        """The texts of one table, placeholders and all."""
        return dict(_section(self.lang, f"{name}."))

    def name(self, name: str) -> str:
        """A column or class of the built-in tables, in this language. Also "sex = male"."""
        texts = catalogue(self.lang)
        return " = ".join(texts.get(f"names.{part}", part) for part in name.split(" = "))
