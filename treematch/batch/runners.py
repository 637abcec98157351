"""Runs a judge's work in order, on this machine's threads or on a Dask cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from .._parallel import ordered_map, thread_count
from ..paraphrase.judge import Judge
from .rows import import_extra

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_TO_CONNECT = 10


class Runner(Protocol):
    def __call__(self, task: Callable[[Judge, Item], Result], items: Iterable[Item], /) -> Iterator[Result]:
        """Yield `task(judge, item)` lazily and in order, with a bounded number of items in flight."""


@contextmanager
def running(judge: Judge, workers: int, client: Any = None) -> Iterator[Runner]:
    thread_count(workers)
    if client is None:
        yield lambda task, items: ordered_map(partial(task, judge), items, workers)
        return
    if not isinstance(client, import_extra("distributed", "dask", "a cluster").Client):
        raise ValueError(f"client must be a dask.distributed.Client, got {type(client).__name__}")
    from .remote import running_remotely

    with running_remotely(judge, client) as runner:
        yield runner


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """Yield a client of the scheduler at `address`, or None without one."""
    if address is None:
        yield None
        return
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        distributed.comm.resolve_address(address)  # a Client with a malformed address hangs as it closes
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)  # it would print tracebacks above our own line about a lost scheduler
    try:
        with client:
            yield client
    finally:
        log.setLevel(level)
