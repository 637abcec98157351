"""Word vectors: lookup, storage and training."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .keys import normal_form
from .vectors import Vectors, load

if TYPE_CHECKING:
    from .model import Epoch, Model, load_model
    from .training import train

__all__ = ["Epoch", "Model", "Vectors", "load", "load_model", "normal_form", "train"]

# Programs that only look words up do not pay for importing the trainer.
_LAZY = {"Epoch": "model", "Model": "model", "load_model": "model", "train": "training"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
