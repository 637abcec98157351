"""Ordered work on threads that live for one call, so that `fork` stays safe."""

import numbers
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_thread = threading.local()


def thread_count(workers: int) -> int:
    """Check `workers`, and turn -1 into the number of cores that this process may use."""
    if not isinstance(workers, numbers.Integral) or (workers < 1 and workers != -1):
        raise ValueError(f"workers must be a positive integer, or -1 for every core; got {workers!r}")
    if workers != -1:
        return int(workers)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunked(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def abandoned() -> bool:
    """Tell a long kernel that nobody waits for this thread's result any more, as after Ctrl-C."""
    stop = getattr(_thread, "stop", None)
    return stop is not None and stop.is_set()


def _remember(stop: threading.Event) -> None:
    _thread.stop = stop


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Map lazily and in order, with a bounded number of items in flight."""
    threads = thread_count(workers)
    return map(function, items) if threads == 1 else _threaded_map(function, items, threads)


def _threaded_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    from concurrent.futures import Future, ThreadPoolExecutor  # only now, since it brings logging with it

    stop = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=_remember, initargs=(stop,))
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 3 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def counted(chunks: Iterable[list[Item]], show: bool, total: int | None, unit: str) -> Iterator[list[Item]]:
    """Pass chunks on, counting their items in a progress bar on standard error if `show`."""
    if not show:
        yield from chunks
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}") as bar:
        for chunk in chunks:
            bar.update(len(chunk))
            yield chunk
