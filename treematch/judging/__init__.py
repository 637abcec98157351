"""Two sentences: named features, and the models that judge them."""

from ._features import lemma_bags
from .bundled import Model, bundled_model, load_bundled, save_bundled, translation_model
from .embedder import Embedder
from .features import FEATURES, Extractor
from .judgements import MEASURES, Judgements, Scores, vetoed
from .labels import LABELS, PARAPHRASE, labels_of, ranks_of
from .learned import LearnedJudge
from .model import FeatureModel, fit_model
from .tuned import TunedJudge, tune

__all__ = [
    "FEATURES",
    "LABELS",
    "MEASURES",
    "PARAPHRASE",
    "Embedder",
    "Extractor",
    "FeatureModel",
    "Judgements",
    "LearnedJudge",
    "Model",
    "Scores",
    "TunedJudge",
    "bundled_model",
    "fit_model",
    "labels_of",
    "lemma_bags",
    "load_bundled",
    "ranks_of",
    "save_bundled",
    "translation_model",
    "tune",
    "vetoed",
]
