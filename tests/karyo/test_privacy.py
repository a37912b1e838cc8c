"""What leaves Karyo in logs and headers."""

import logging
import re

from django.db import IntegrityError, OperationalError
from rest_framework.test import APIClient

from annotation.cases import services
from karyo.logs import Discreet

NAME = "Marta Example"


def logged(caplog):
    return "\n".join(map(Discreet().format, caplog.records))


def test_a_crash_is_logged_with_its_place_and_without_what_was_sent(api, monkeypatch, caplog):
    def crash(**case):
        try:
            raise IntegrityError(f"Key (accession)=({case['accession']}) already exists")
        except IntegrityError as error:
            raise FileNotFoundError(2, "No such file", f"{case['accession']}.tif") from error

    monkeypatch.setattr(services, "create_case", crash)
    api.raise_request_exception = False
    response = api.post(f"/api/cases/?search={NAME}", {"accession": NAME})
    assert response.status_code == 500
    assert "Example" not in logged(caplog) + response.text
    assert re.search(r"in crash.*IntegrityError.*in crash.*FileNotFoundError: No such file", logged(caplog), re.DOTALL)


def test_neither_a_library_nor_an_exception_in_a_message_is_quoted(caplog):
    logging.getLogger("tifffile").warning(f"<TiffFile '{NAME}.tif'> has an odd tag")
    logging.getLogger("annotation.jobs").error("Job %s: %s", 7, ValueError(NAME))
    assert NAME not in logged(caplog)
    assert "Job 7: ValueError" in logged(caplog)


def test_a_lost_database_is_named_to_the_user_and_in_the_log(api, monkeypatch, caplog):
    def refuse(**case):
        raise OperationalError(f"connection refused\nDETAIL: {NAME}")

    monkeypatch.setattr(services, "create_case", refuse)
    response = api.post("/api/cases/", {"accession": "A"})
    assert (response.status_code, response.data["code"]) == (503, "unavailable")
    assert "connection refused" in logged(caplog)
    assert NAME not in logged(caplog)


def test_the_page_allows_nothing_inline_and_has_a_new_nonce_each_time(db):
    pages = [APIClient().get("/cases/1") for _ in range(2)]
    nonces = [re.search(r"'nonce-(.+?)'", page["Content-Security-Policy"])[1] for page in pages]
    assert nonces[0] != nonces[1]
    assert f'nonce="{nonces[0]}"' in pages[0].text
    assert not re.search(r"unsafe|\*|http", pages[0]["Content-Security-Policy"].replace(nonces[0], ""))


def test_answers_of_the_api_are_not_cached_and_can_run_nothing(api):
    response = api.get("/api/cases/")
    assert response["Cache-Control"] == "no-store"
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
