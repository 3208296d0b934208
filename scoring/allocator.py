"""Has the C library keep the memory that one batch frees, for the next."""

import ctypes
import os

TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8
"""The names of glibc's settings."""
LARGEST_KEPT_BLOCK, MOST_KEPT = 32 * 2**20, 192 * 2**20


def keep_freed_memory() -> None:
    """By default glibc gives each batch's arrays back to the system. Having them cleared again adds a sixth."""
    if "CS_GNU_LIBC_VERSION" in os.confstr_names:
        for setting, value in {MMAP_THRESHOLD: LARGEST_KEPT_BLOCK, TRIM_THRESHOLD: MOST_KEPT, ARENA_MAX: 1}.items():
            ctypes.CDLL(None).mallopt(setting, value)
