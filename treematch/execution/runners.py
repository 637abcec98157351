"""Runs tasks that share one object, such as a judge, and chooses where."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from .._base.extras import import_extra
from .._base.parallel import ordered_map, thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_TO_CONNECT = 10


class Runner(Protocol):
    def __call__(self, task: Callable[[Any, Item], Result], items: Iterable[Item], /) -> Iterator[Result]:
        """Yield `task(shared, item)` lazily and in order, with a bounded number of items in flight."""


def on_threads(shared: Any, workers: int) -> Runner:
    return lambda task, items: ordered_map(partial(task, shared), items, workers)


@contextmanager
def running(shared: Any, workers: int, client: Any = None) -> Iterator[Runner]:
    """Yield a runner on `workers` threads, or else on the cluster of a Dask `client`."""
    thread_count(workers)
    if client is None:
        yield on_threads(shared, workers)
        return
    if not isinstance(client, import_extra("distributed", "dask", "a cluster").Client):
        raise ValueError(f"client must be a dask.distributed.Client, got {type(client).__name__}")
    from .remote import remote_map, sharing

    with sharing(shared, client) as plugin:
        yield lambda task, items: remote_map(client, plugin, task, items)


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
    import logging  # only now, since it would delay every first `compare`

    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)  # it would print tracebacks above our own line about a lost scheduler
    try:
        with client:
            yield client
    finally:
        log.setLevel(level)
