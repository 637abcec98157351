"""The bundled judge, moved as far as a user's labels justify."""

from .model import TunedJudge, tune

__all__ = ["TunedJudge", "tune"]
