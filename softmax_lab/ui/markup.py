"""Sentences and tables as HTML. Markdown would misread users' names; here all text is escaped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from softmax_core.tables import TableError
from softmax_lab.data.sources import Refusal
from softmax_lab.data.tables import TableRefusal
from softmax_lab.text import Text


@dataclass(frozen=True)
class Cell:
    text: str
    style: str = ""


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


def reason(error: Exception, t: Text) -> str:
    """Why some data or run was refused, in the page's language."""
    refusal = TableRefusal(error) if isinstance(error, TableError) else error
    assert isinstance(refusal, Refusal)
    return refusal.sentence(t)


def show_to_copy(text: str, t: Text) -> None:
    """Streamlit's own button needs https. host.js serves this one."""
    button = f'<button data-done="{t("share.copied")}">{t("share.copy")}</button>'
    st.html(f'<div class="lab-copy"><code>{escape(text)}</code>{button}</div>')
