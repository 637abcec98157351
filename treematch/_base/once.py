"""A cache for what is too large to be made twice."""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")

# One for all, since loading one model may load another.
_lock = threading.RLock()

if hasattr(os, "register_at_fork"):  # or a child could inherit it locked, by a thread that the child lacks
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def made_once(function: Callable[..., Result]) -> Callable[..., Result]:
    """Like `functools.cache`, but threads that ask at the same time wait for one result."""
    remembered = functools.cache(function)

    @functools.cache
    @functools.wraps(function)
    def locked(*arguments: Any) -> Result:
        with _lock:
            return remembered(*arguments)

    return locked
