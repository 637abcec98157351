"""Ordered work on this machine's threads or on a Dask cluster."""

from .runners import Runner, connected, on_threads, running

__all__ = ["Runner", "connected", "on_threads", "running"]
