"""How long an absent visitor's upload is kept, and that nothing holds it afterwards."""

import gc
import weakref
from types import SimpleNamespace

import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.testing.v1 import AppTest

from softmax_lab.data.tables import Upload
from softmax_lab.ui import components, memory, uploads

TABLE = b"x,y,kind\n" + b"1,2,a\n3,4,b\n" * 20
NO_NUMBERS = b"x,y,kind\n" + b"p,q,a\nr,s,b\n" * 20


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    room = uploads.waiting_room(uploads.KEPT_SECONDS, lambda: clock.now)
    monkeypatch.setattr(uploads, "_waiting", room)
    return clock


def leave(content=TABLE):
    """The secret of a file whose visitor has gone."""
    uploads.admit(upload := Upload("own.csv", content))
    uploads.put_aside(upload)
    return upload.secret


def page():
    from softmax_lab.ui.shell import show_page

    show_page()


def visit(content):
    components._component.cache_clear()  # each AppTest has a registry of its own
    app = AppTest.from_function(page, default_timeout=60)
    app.query_params["data"] = "upload"
    app.run().file_uploader[0].upload("own.csv", content).run()
    assert not app.exception
    return app


def hang_up(session):
    session.channel.open(seat := SimpleNamespace(start=lambda *_: None, leave=lambda: None))
    session.channel.close(seat)


def test_a_file_waits_for_half_an_hour(clock):
    first, second = leave(), leave()
    clock.now = 30 * 60 - 1
    assert uploads.take_back(first).content == TABLE
    clock.now += 2
    assert uploads.take_back(second) is None


def test_the_half_hour_starts_again_with_each_absence(clock):
    secret = leave()
    clock.now = 29 * 60
    uploads.put_aside(uploads.take_back(secret))
    clock.now *= 2
    assert uploads.take_back(secret)


def test_past_250_megabytes_the_oldest_goes_first():
    largest = bytes(50_000_000)
    secrets = [leave(largest) for _ in range(7)]
    assert [bool(uploads.take_back(secret)) for secret in secrets] == [False] * 2 + [True] * 5


def test_a_file_larger_than_the_total_does_not_wait_or_push_others_out():
    small, huge = leave(), leave(bytes(250_000_001))
    assert uploads.take_back(huge) is None
    assert uploads.take_back(small)


@pytest.mark.parametrize("steps", [("put_aside", "forget"), ("forget", "put_aside")])
def test_a_removed_file_stays_removed_whenever_its_former_page_is_missed(steps):
    uploads.admit(upload := Upload("own.csv", TABLE))
    assert uploads.take_back(upload.secret) is upload
    for step in steps:
        getattr(uploads, step)(upload)
    assert uploads.take_back(upload.secret) is None


def test_memory_is_given_back_only_after_a_file_has_let_some_go(clock, monkeypatch):
    gc.collect()
    times = []
    monkeypatch.setattr(memory, "give_back", lambda: times.append(clock.now))
    leave()
    for clock.now in 0, 10, 1801, 1811:
        uploads.sweep()
    assert times == [0, 1801]


def test_a_dead_session_holds_neither_the_table_nor_the_file(clock):
    app = visit(TABLE)
    session = app.session_state.session
    file = weakref.ref(session.upload)
    frame = weakref.ref(session.upload.table(session.settings).frame)
    data = weakref.ref(session.request.entries[0].data)
    hang_up(session)
    uploads.sweep()
    assert file() and frame() is None and data() is None
    clock.now = 31 * 60
    uploads.sweep()
    assert file() is None


def test_a_dead_session_does_not_hold_a_refused_file():
    app = visit(NO_NUMBERS)
    assert app.button("table-choose")
    file = weakref.ref(app.session_state.session.refused[0])
    hang_up(app.session_state.session)
    gc.collect()
    assert file() is None


def test_streamlits_own_copy_is_dropped(monkeypatch):
    """It takes a private call, which another Streamlit may lack."""
    added, add = [], MemoryUploadedFileManager.add_file

    def spy(manager, session_id, file):
        added.append((manager, session_id, file.file_id))
        add(manager, session_id, file)

    monkeypatch.setattr(MemoryUploadedFileManager, "add_file", spy)
    assert visit(TABLE).session_state.session.upload.content == TABLE
    ((manager, session_id, file_id),) = added
    assert manager.get_files(session_id, [file_id]) == []
