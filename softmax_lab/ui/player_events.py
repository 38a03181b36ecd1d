"""Hears the page's events. Two of them concern files, which only the server has."""

from softmax_lab.exports.files import file_message
from softmax_lab.exports.gif import looping_gif
from softmax_lab.ui import courses, uploads
from softmax_lab.ui.components import page_events
from softmax_lab.ui.session import Session
from softmax_lab.visit.events import Event, handle, is_current


def hear(session: Session) -> None:
    for event in page_events():
        if event["serial"] > session.heard:
            session.heard = event["serial"]
            if is_current(session, event):
                {"open": _opened, "film": _filmed}.get(event["type"], handle)(session, event)


def _opened(session: Session, event: Event) -> None:
    """Back, Forward, or a page that has connected again."""
    secrets = event["secrets"]
    session.upload = session.upload or uploads.take_back(secrets.get("upload", ""))
    if not session.own_course and (course := courses.take_back(secrets.get("course", ""))):
        session.own_course, session.course_secret = course, secrets["course"]
    session.open_link(event["query"])


def _filmed(session: Session, event: Event) -> None:
    gif = looping_gif(event["frames"], event["seconds"])
    session.channel.tell(file_message("softmax-run.gif", gif))
