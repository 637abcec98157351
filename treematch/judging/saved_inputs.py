"""The saved form of what a model reads: its features, lexicon and settings, and its own word vectors if it has any."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cwembed import storage
from cwembed import vectors as vector_files

from .._base.settings import restored
from ..alignment import AlignmentSettings, Blend, Sameness, Thresholds
from ..analysis import Analyzer, Lexicon, Weighting
from ..languages import Language, word_vectors
from .features import FEATURES, Extractor


def inputs_to_arrays(
    extractor: Extractor, names: Sequence[str], with_vectors: bool
) -> tuple[storage.Arrays, storage.Settings]:
    analyzer = extractor.analyzer
    arrays = storage.nested("lexicon", analyzer.lexicon.arrays)
    settings: dict[str, Any] = {
        "features": list(names),
        "weighting": analyzer.weighting._asdict(),
        **{name: record._asdict() for name, record in extractor.settings._asdict().items()},
    }
    if with_vectors:
        vectors, settings["vectors"] = vector_files.to_arrays(analyzer.vectors)
        arrays |= storage.nested("vectors", vectors)
    return arrays, settings


def inputs_from_arrays(
    language: Language, arrays: storage.Arrays, settings: storage.Settings, analyzer: type[Analyzer] = Analyzer
) -> Extractor:
    names = _feature_names(settings.get("features", 1))
    alignment = AlignmentSettings(
        restored(Sameness(), settings.get("sameness", {})),
        restored(Blend(), settings.get("blend", {})),
        restored(Thresholds(), settings.get("thresholds", {})),
    )
    weighting = restored(Weighting(), settings.get("weighting", {}))
    if "vectors" in settings:
        vectors = vector_files.from_arrays(storage.unnested("vectors", arrays), settings["vectors"])
    else:
        vectors = word_vectors(language)
    lexicon = Lexicon(storage.unnested("lexicon", arrays))
    return Extractor(analyzer(language, vectors, lexicon, weighting), names, alignment)


def _feature_names(saved: int | list[str]) -> list[str]:
    if isinstance(saved, int):  # format 1 numbers its list, and does not spell it out
        if saved > 1:
            raise storage.TooNewError(f"its features have version {saved}")
        return Path(__file__).with_name("format_1_features.txt").read_text(encoding="utf-8").split()
    if not isinstance(saved, list):
        raise ValueError(f"its features are {saved!r}, not a list of names")
    if unknown := set(saved) - set(FEATURES):
        raise storage.TooNewError(f"it reads the feature {min(unknown)}")
    return saved
