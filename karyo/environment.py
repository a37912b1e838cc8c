"""What the settings take from the environment and the data folder."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured


def data_dir() -> Path:
    """The data folder, made on first use so that only its owner can enter it."""
    folder = Path(os.environ.get("KARYO_DATA_DIR") or platformdirs.user_data_dir("karyo", False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KARYO_DATA_DIR: cannot use {folder} ({error.strerror}).") from error
    return folder


def secret_key(folder: Path) -> str:
    """KARYO_SECRET_KEY, or a key generated once and kept in the data folder."""
    if key := os.environ.get("KARYO_SECRET_KEY"):
        return key
    path = folder / "secret-key"
    if not path.exists():
        # Of two processes that start together, the first to link its draft wins, and both read that key.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(48))
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)
        Path(draft.name).unlink()
    return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    """DATABASE_URL, or SQLite in the data folder."""
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "karyo.sqlite3"}
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError as error:
            raise ImproperlyConfigured("DATABASE_URL should look like postgresql://user:password@host/name.") from error
    if config["ENGINE"].endswith("sqlite3"):
        # WAL lets readers run beside the writer. IMMEDIATE makes writers queue, where they would otherwise fail.
        config["OPTIONS"] = {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 30}
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def public_url() -> str:
    """KARYO_URL without its trailing slash: the address that users type, where it is not this machine's loopback."""
    url = os.environ.get("KARYO_URL", "").strip().rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise ImproperlyConfigured("KARYO_URL should look like https://karyo.example.org, with no path.")
    return url


def idle_minutes() -> int:
    text = os.environ.get("KARYO_IDLE_MINUTES", "").strip() or "30"
    if not text.isdecimal() or not 5 <= int(text) <= 720:
        raise ImproperlyConfigured("KARYO_IDLE_MINUTES should be a whole number from 5 to 720.")
    return int(text)
