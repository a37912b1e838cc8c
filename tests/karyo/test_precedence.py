import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from karyo import precedence


@pytest.fixture
def during_an_edit(rf):
    """Sends a request while an edit is held open. Gives its future, and the event that lets the edit end."""
    begun, end = threading.Event(), threading.Event()

    def view(request):
        if request.path == "/edit":
            begun.set()
            end.wait()
        return request.path

    serve = precedence.changes_first(view)
    with ThreadPoolExecutor() as pool:
        pool.submit(serve, rf.post("/edit", {}, "application/json"))
        begun.wait()
        yield lambda request: (pool.submit(serve, request), end)
        end.set()


def test_an_upload_waits_for_an_edit_and_a_read_does_not(during_an_edit, rf, monkeypatch):
    monkeypatch.setattr(precedence, "LONGEST_WAIT", 60)
    upload, end = during_an_edit(rf.post("/upload", {"name": "cell.png"}))
    assert during_an_edit(rf.get("/read"))[0].result(30) == "/read"
    with pytest.raises(TimeoutError):
        upload.result(0.1)
    end.set()
    assert upload.result(30) == "/upload"


def test_a_stuck_edit_does_not_stop_an_upload(during_an_edit, rf):
    assert during_an_edit(rf.post("/upload", {"name": "cell.png"}))[0].result(30) == "/upload"
