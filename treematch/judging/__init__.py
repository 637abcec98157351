"""Two sentences: named features, and the model that judges by them."""

from ._features import lemma_bags
from .features import FEATURES, Extractor
from .labels import LABELS, PARAPHRASE, labels_of, ranks_of
from .model import FeatureModel, bundled_model, fit_model, save_bundled

__all__ = [
    "FEATURES",
    "LABELS",
    "PARAPHRASE",
    "Extractor",
    "FeatureModel",
    "bundled_model",
    "fit_model",
    "labels_of",
    "lemma_bags",
    "ranks_of",
    "save_bundled",
]
