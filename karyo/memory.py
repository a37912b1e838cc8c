"""Keeps a process with many threads small."""

import ctypes
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Else glibc lets each thread keep the memory of the largest work that it ever did."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
