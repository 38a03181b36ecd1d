"""A visit to the server: it has a channel to its player, and may bring files."""

from urllib.parse import urlencode

import streamlit as st

from softmax_lab.course.reading import CourseError
from softmax_lab.course.slides import Course
from softmax_lab.data.tables import Upload
from softmax_lab.scene.request import Request
from softmax_lab.ui import courses, uploads
from softmax_lab.ui.channel import Channel
from softmax_lab.visit import Visit


class Session(Visit):
    def __init__(self, query: str) -> None:
        super().__init__(query)
        self.channel = Channel(self._leave)
        self.heard = 0  # the serial number of the page's latest event
        self.refused: tuple[Upload, Exception] | None = None
        self.course_secret: str | None = None
        self.course_error: CourseError | None = None
        self.making_file = False  # whether the form for a page that trains is open

    @property
    def request(self) -> Request:
        return self.channel.request or Request()

    def show(self, request: Request) -> None:
        self.channel.show(request)

    def adopt_course(self, course: Course) -> None:
        self.own_course, self.course_error = course, None
        self.course_secret = courses.keep(course, self.course_secret)

    def _leave(self) -> None:
        if self.upload:
            uploads.put_aside(self.upload)
        self.upload = self.refused = None


def current_session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session(urlencode(st.query_params.to_dict()))
    return st.session_state.session
