"""Hands freed memory back to the system."""

import ctypes
import gc
import sys


def give_back() -> None:
    gc.collect()  # a table and its cache refer to each other
    if pyarrow := sys.modules.get("pyarrow"):
        pyarrow.default_memory_pool().release_unused()
    # glibc keeps any free pages that lie below one in use. musl has no such call.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
