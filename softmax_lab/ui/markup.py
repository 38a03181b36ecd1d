"""Sentences and tables as HTML. Markdown would misread users' names; here all text is escaped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from softmax_core.model import Floats
from softmax_core.tables import TableError
from softmax_lab.data.sources import Refusal
from softmax_lab.scene.style import COLOURS
from softmax_lab.text import Text
from softmax_lab.text.notation import number


@dataclass(frozen=True)
class Cell:
    text: str
    style: str = ""


def class_cell(name: str, k: int) -> Cell:
    return Cell(name, f"border-left: 0.4em solid {COLOURS[k]}; text-align: left")


def strong(text: str, when: bool = True) -> Cell:
    return Cell(text, "font-weight: 700" if when else "")


def say(text: str, kind: str = "plain") -> None:
    role = ' role="alert"' if kind == "notice" else ""
    st.html(f'<p class="lab-say lab-{kind}"{role}>{escape(text)}</p>')


def show_table(header: Sequence[str], rows: Iterable[Sequence[str | Cell]], name: str) -> None:
    def cell(tag: str, content: str | Cell) -> str:
        if isinstance(content, Cell):
            return f'<{tag} style="{content.style}">{escape(content.text)}</{tag}>'
        return f"<{tag}>{escape(content)}</{tag}>"

    head = "".join(cell("th", title) for title in header)
    body = "".join(f"<tr>{''.join(cell('td', content) for content in row)}</tr>" for row in rows)
    st.html(
        f'<div class="lab-table" tabindex="0" role="group" aria-label="{escape(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def by_class(
    t: Text, names: Sequence[str], columns: dict[str, Floats], bold: int, name: str
) -> None:
    """A table of numbers with one row a class."""
    rows = (
        [class_cell(label, k), *(strong(number(c[k]), k == bold) for c in columns.values())]
        for k, label in enumerate(names)
    )
    show_table([t("point.class"), *columns], rows, name)


def reason(error: Exception, t: Text) -> str:
    """Why some data or run was refused, in the page's language."""
    if isinstance(error, Refusal):
        return t(error.key, **error.details)
    assert isinstance(error, TableError)
    # The reader speaks English to Python users, and the page borrows its words.
    return str(error) if t.lang == "en" else t(f"table_error.{error.code}", **error.details)
