"""What the settings take from the environment and the data folder."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

MIN_KEY_LENGTH = 32


def data_dir() -> Path:
    """The data folder, made on first use so that only its owner can enter it."""
    folder = Path(os.environ.get("KARYO_DATA_DIR") or platformdirs.user_data_dir("karyo", False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KARYO_DATA_DIR: cannot use {folder} ({error.strerror}).") from error
    return folder


def watch_dir(folder: Path) -> Path:
    """It need not exist here: it may be on the workers' machine, or on a share that is not mounted yet."""
    path = Path(os.environ.get("KARYO_WATCH_DIR") or folder / "watched").expanduser().absolute()
    with suppress(OSError):
        if path.is_file():
            raise ImproperlyConfigured(f"KARYO_WATCH_DIR should be a folder, and {path} is a file.")
    return path


def secret_key(folder: Path) -> str:
    """KARYO_SECRET_KEY, or a key generated once and kept in the data folder."""
    if key := os.environ.get("KARYO_SECRET_KEY"):
        if len(key) < MIN_KEY_LENGTH:
            raise ImproperlyConfigured(f"KARYO_SECRET_KEY should have at least {MIN_KEY_LENGTH} random characters.")
        return key
    if "OPTIONS" in storage():
        raise ImproperlyConfigured("KARYO_SECRET_KEY is needed with KARYO_STORAGE_URL, the same on every machine.")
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
    if url := _address("DATABASE_URL"):
        config = {}
        with suppress(ValueError):
            config = dict(dj_database_url.parse(url))
        if config.get("ENGINE") not in ("django.db.backends.postgresql", "django.db.backends.sqlite3"):
            raise _malformed("DATABASE_URL", "postgresql://user:password@host/name")
    if config["ENGINE"].endswith("sqlite3"):
        # WAL lets readers run beside the writer. IMMEDIATE makes writers queue, where they would otherwise fail.
        # secure_delete overwrites what is deleted, such as an erased patient's name.
        # Each thread has a cache of its own, and the system caches the file anyway.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA cache_size=-400"
        config["OPTIONS"] = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 30}
    else:
        config["OPTIONS"] = {"connect_timeout": 5} | config.get("OPTIONS", {})
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def redis_url() -> str:
    url = _address("REDIS_URL")
    parts = _split(url, "redis", "rediss")
    if url and not parts:
        raise _malformed("REDIS_URL", "redis://:password@host:6379/0")
    if parts and parts.scheme == "rediss" and "ssl_cert_reqs" not in parts.query:
        # Celery would otherwise accept any certificate.
        return f"{url}{'&' if parts.query else '?'}ssl_cert_reqs=required"
    return url


def storage() -> dict[str, Any]:
    """The bucket of KARYO_STORAGE_URL, or the data folder.

    The address must name its host and keys. Without them boto3 would look for both on the network.
    """
    if not (url := _address("KARYO_STORAGE_URL")):
        return {"BACKEND": "karyo.storage.AtomicFileStorage"}
    parts = _split(url, "https", "http")
    if not (parts and parts.username and parts.password and parts.path.strip("/")):
        raise _malformed("KARYO_STORAGE_URL", "https://key:secret@s3.example.org/bucket")
    bucket, _, folder = unquote(parts.path).strip("/").partition("/")
    options = {
        "endpoint_url": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        "access_key": unquote(parts.username),
        "secret_key": unquote(parts.password),
        "bucket_name": bucket,
        "location": folder,
        "region_name": parse_qs(parts.query).get("region", ["us-east-1"])[0],
    }
    return {"BACKEND": "karyo.s3.BucketStorage", "OPTIONS": options}


def public_url() -> str:
    """KARYO_URL without its trailing slash: the address that users type, where it is not this machine's loopback."""
    url = _address("KARYO_URL").rstrip("/").lower()
    parts = _split(url, "https", "http")
    if url and (not parts or parts.path):
        raise ImproperlyConfigured("KARYO_URL should look like https://karyo.example.org, with no path.")
    return url


def idle_minutes() -> int:
    text = os.environ.get("KARYO_IDLE_MINUTES", "").strip() or "30"
    if not text.isdecimal() or not 5 <= int(text) <= 720:
        raise ImproperlyConfigured("KARYO_IDLE_MINUTES should be a whole number from 5 to 720.")
    return int(text)


def _address(name: str) -> str:
    return os.environ.get(name, "").strip()


def _split(url: str, *schemes: str) -> SplitResult | None:
    """The parts of an address that has one of these schemes, a host, and no faulty port."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    return None


def _malformed(name: str, example: str) -> ImproperlyConfigured:
    """The value is not repeated, because it holds a password."""
    return ImproperlyConfigured(f"{name} should look like {example}. In a password, write / as %2F and @ as %40.")
