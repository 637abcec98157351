"""The Dask side of `runners`. Importing it needs the dask extra."""

import pickle
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import cloudpickle
import distributed

from .._base.version import VERSION
from ..languages import fingerprints

Item = TypeVar("Item")
Result = TypeVar("Result")

_TASKS_PER_THREAD = 4
_TASKS_BETWEEN_THREAD_COUNTS = 200
_SECONDS_BEFORE_ASKING_FOR_WORKERS = 30


def _release() -> tuple[str, dict[str, str]]:
    return VERSION, fingerprints()


class _SharedPlugin(distributed.WorkerPlugin):
    """The scheduler keeps a plugin and hands it to each worker once, also to one that replaces a dead one."""

    def __init__(self, shared: Any) -> None:
        self._pickled = cloudpickle.dumps(shared)  # an embedder may be a lambda
        self._release = _release()

    @cached_property
    def shared(self) -> Any:
        if _release() != self._release:
            raise ImportError("a Dask worker has another release of treematch; `treematch --version` must agree")
        return pickle.loads(self._pickled)


def _run(plugin: str, task: Callable[[Any, Item], Result], pickled_item: bytes) -> Result:
    return task(distributed.get_worker().plugins[plugin].shared, pickle.loads(pickled_item))


def _result(client: Any, future: Any) -> Any:
    while True:
        try:
            return future.result(_SECONDS_BEFORE_ASKING_FOR_WORKERS)
        except distributed.TimeoutError:
            if not client.nthreads():
                warnings.warn("the Dask cluster has no workers; waiting for one", stacklevel=1)


def remote_map(
    client: Any, plugin: str, task: Callable[[Any, Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    flying: deque[Any] = deque()
    try:
        for count, item in enumerate(items):
            if count % _TASKS_BETWEEN_THREAD_COUNTS == 0:
                window = _TASKS_PER_THREAD * max(sum(client.nthreads().values()), 2)
            # As bytes, or Dask would search every text for the names of other tasks.
            flying.append(client.submit(_run, plugin, task, pickle.dumps(item), pure=False))
            while len(flying) >= window:
                yield _result(client, flying.popleft())
        while flying:
            yield _result(client, flying.popleft())
    except (CancelledError, distributed.KilledWorker, distributed.client.ClosedClientError) as error:
        raise ConnectionError(f"the Dask cluster lost the work: {' '.join(str(error).split())}") from error


@contextmanager
def sharing(shared: Any, client: Any) -> Iterator[str]:
    """Yield the name of a plugin that gives `shared` to every worker."""
    plugin = f"treematch-{uuid.uuid4().hex}"
    client.register_plugin(_SharedPlugin(shared), name=plugin)
    try:
        yield plugin
    finally:
        if client.status == "running":
            with suppress(OSError):  # a scheduler that has gone needs no tidying
                client.unregister_worker_plugin(plugin)
