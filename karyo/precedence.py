"""Uploads give way to changes. A batch of files would otherwise keep the web process busy, and edits would pile up."""

import threading

from django.http import HttpRequest, HttpResponseBase

from karyo.headers import View

LONGEST_WAIT = 0.5
"""In seconds, so that no stream of changes stops an upload."""


def changes_first(view: View) -> View:
    quiet = threading.Condition()
    changes: set[HttpRequest] = set()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        with quiet:
            if request.content_type == "multipart/form-data":
                quiet.wait_for(lambda: not changes, LONGEST_WAIT)
            elif request.method == "POST":
                changes.add(request)
        try:
            return view(request)
        finally:
            with quiet:
                changes.discard(request)
                quiet.notify_all()

    return middleware
