"""File storage in an S3-compatible bucket."""

from collections.abc import Iterator
from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage

from karyo.storage import Listed

CLIENT = Config(
    s3={"addressing_style": "path"},
    connect_timeout=5,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=32,
    # Many S3-compatible servers reject the checksums that only Amazon's requires.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class BucketStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        # Larger downloads wait on disk, not in memory.
        super().__init__(client_config=CLIENT, max_memory_size=20_000_000, **options)

    def walk(self, folder: str) -> Iterator[Listed]:
        root = f"{self.location}/" if self.location else ""
        for entry in self.bucket.objects.filter(Prefix=f"{root}{folder}/"):
            if not entry.key.endswith("/"):
                yield Listed(entry.key.removeprefix(root), entry.size, entry.last_modified)
