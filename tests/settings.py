"""The product's settings, on a data folder that lasts as long as the test run."""

import atexit
import os
import tempfile
from contextlib import ExitStack

from tests.postgres import Postgres

run = ExitStack()
atexit.register(run.close)
os.environ["KARYO_DATA_DIR"] = run.enter_context(
    tempfile.TemporaryDirectory(prefix="karyo-test-", ignore_cleanup_errors=True)
)
# Tests delete files and send messages, which must never reach a real installation.
os.environ["KARYO_STORAGE_URL"] = os.environ["REDIS_URL"] = ""
os.environ["KARYO_LOG_DETAILS"] = "1"
if os.environ.get("KARYO_TEST_POSTGRESQL") and not os.environ.get("DATABASE_URL"):
    os.environ["DATABASE_URL"] = run.enter_context(Postgres()).url()

from karyo.settings import *  # noqa: F403
from karyo.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On disk, so that threads lock the database as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
