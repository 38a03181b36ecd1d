"""Adds a slide to a course's file, leaving what is there as its author wrote it."""

import json

from softmax_lab.course.reading import VERSION, read_course
from softmax_lab.course.slides import Course


def _quoted(text: str) -> str:
    """JSON's strings are TOML's too, but for one control character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def with_slide(course: Course | None, link: str, **words: str) -> Course:
    """`words` are the slide's title, question and answer, of which empty ones are left out."""
    names = {slide.name for slide in course.slides} if course else set()
    name = next(name for n in range(len(names) + 1, 1000) if (name := f"slide-{n}") not in names)
    values = {key: text for key, text in words.items() if text} | {"link": link}
    body = "".join(f"{key} = {_quoted(text)}\n" for key, text in values.items())
    if course and course.source.endswith(f'"\n{body}'):  # a double click
        return course
    source = course.source.rstrip() if course else f"version = {VERSION}"
    return read_course(f'{source}\n\n[[slide]]\nname = "{name}"\n{body}'.encode())
