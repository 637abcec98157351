"""The bundled judge: a small network that compares each aligned word in its tree."""

from ._evidence import Gathered, TableRow, WordRows, gathered
from ._network import Stage
from .model import ANSWERS, TELLING_LOSS, LearnedJudge
from .weights import STEPS, quantized

__all__ = [
    "ANSWERS",
    "STEPS",
    "TELLING_LOSS",
    "Gathered",
    "LearnedJudge",
    "Stage",
    "TableRow",
    "WordRows",
    "gathered",
    "quantized",
]
