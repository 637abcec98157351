"""Rebuild the bundled paraphrase models, after the vectors and parsers: python -m recipes.paraphrase DATA [OUTPUT]"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from treematch.analysis import Analyzer, Lexicon, Relation
from treematch.judging import Extractor, FeatureModel, save_bundled
from treematch.judging.network import Network, Training, fit_network
from treematch.languages import language_of, word_vectors

from .common import command
from .common.headline_style import headline_pairs, noun_phrases
from .common.relations.synsets import Row
from .en import relations as english_relations
from .en import rewriting as english_rewriting
from .en.sources import open_sts_train, paws_parts
from .he import relations as hebrew_relations
from .he import rewriting as hebrew_rewriting
from .he.sources import tatoeba_paraphrases


class Sizes(NamedTuple):
    english_pairs: int = 50_000
    hebrew_pairs: int = 30_000
    headline_pairs: int = 12_000
    related_words: int | None = None  # all that have vectors
    synsets: int | None = None  # all
    share_of_steps: float = 1  # of each plan's


FULL_SIZE = Sizes()


class Plan(NamedTuple):
    shares: Mapping[str, float]  # of the training signal, by source
    training: Training
    graded: float
    lenience: float  # added to the logit of "paraphrase"


# The features know no language, so the Hebrew model also learns from English pairs that people labelled.
PLANS = {
    "en": Plan({"made-en": 1, "paws": 0.6, "sts": 0.6}, Training(4, 48, 4000, decay=0.3, noise=0.4), 0.2, 0),
    "he": Plan(
        {"made-he": 1.5, "headlines": 0.5, "tatoeba": 0.2, "made-en": 0.3, "paws": 0.2, "sts": 1.5},
        Training(16, 32, 1500, decay=0.5, noise=0.9),
        0.2,
        0.5,
    ),
}
HIDDEN_PERCENT = 15


class Source(NamedTuple):
    """Pairs with a target and a weight for each output: paraphrase, partial if not, and graded likeness."""

    lang: str
    pairs: list[tuple[str, str]]
    targets: NDArray[np.float64]
    weights: NDArray[np.float64]


def labelled(lang: str, rows: Sequence[Sequence[str]], tells_partial: float = 1) -> Source:
    same, partial = (np.array([row[2] == label for row in rows], dtype=bool) for label in ("paraphrase", "partial"))
    none = np.zeros(len(rows))
    targets, weights = [same, partial, none], [none + 1, tells_partial * ~same, none]
    return Source(lang, [(row[0], row[1]) for row in rows], np.column_stack(targets), np.column_stack(weights))


def graded(rows: Sequence[tuple[str, str, float]]) -> Source:
    """On the STS scale, 4 differs in unimportant details, and 3 is roughly the same with something missing."""
    scores = np.array([row[2] for row in rows])
    same, every = expit(2.5 * (scores - 4.1)), np.ones(len(rows))
    targets, weights = (
        [same, expit(1.5 * (scores - 2.6)), expit(1.2 * (scores - 3.3))],
        [every, 0.7 * (1 - same), every],
    )
    return Source("en", [row[:2] for row in rows], np.column_stack(targets), np.column_stack(weights))


def all_sources(data: Path, relations: Mapping[str, list[Row]], sizes: Sizes) -> dict[str, Source]:
    """Leave out those of which the data yields no pair."""
    english = english_rewriting.made_pairs(data, relations["en"], sizes.english_pairs, most_synsets=sizes.synsets)
    hebrew = hebrew_rewriting.made_pairs(data, relations["he"], sizes.hebrew_pairs)
    tatoeba = [(*row, "paraphrase") for row in tatoeba_paraphrases(data)]
    statements = [
        row for row in (*tatoeba * 3, *hebrew[:8000]) if row[2] == "paraphrase" and 3 <= row[0].count(" ") <= 8
    ]
    lead_ins = noun_phrases([row[0] for row in hebrew[:5000]], "he")
    paws = [(a, b, "paraphrase" if same else "different") for a, b, same in paws_parts(data)[0]]
    found = {
        "made-en": labelled("en", english),
        "made-he": labelled("he", hebrew),
        "tatoeba": labelled("he", tatoeba),
        "headlines": labelled("he", headline_pairs(statements, lead_ins, sizes.headline_pairs), tells_partial=0),
        "paws": labelled("en", paws, tells_partial=0.3),
        "sts": graded(open_sts_train(data)),
    }
    return {name: source for name, source in found.items() if source.pairs}


def extractor(lang: str, relations: Iterable[Row]) -> Extractor:
    language = language_of(lang)
    links = [(one, other, Relation[name.upper()], float(strength)) for one, other, name, strength in relations]
    return Extractor(Analyzer(language, word_vectors(language), Lexicon.for_language(language, links)))


def fitted_network(
    plan: Plan, sources: Mapping[str, Source], features: Mapping[str, NDArray[np.float32]], sizes: Sizes
) -> Network:
    blocks = [
        (features[name], sources[name].targets, sources[name].weights * share / len(sources[name].pairs))
        for name, share in plan.shares.items()
        if name in sources
    ]
    training = plan.training._replace(steps=round(sizes.share_of_steps * plan.training.steps))
    network = fit_network(*map(np.concatenate, zip(*blocks, strict=True)), training)
    network.arrays["output"][0, network.inputs] += plan.lenience
    return network


def all_features(sources: Mapping[str, Source], relations: Mapping[str, list[Row]]) -> dict[str, NDArray[np.float32]]:
    """Rule-made pairs take their words from the lexicon. Hiding a part of it shows the network its gaps."""
    features = {}
    for name, source in sources.items():
        known = relations[source.lang]
        if name.startswith("made"):
            known = [row for row in known if zlib.crc32(" ".join(sorted(row[:2])).encode()) % 100 >= HIDDEN_PERCENT]
        features[name] = extractor(source.lang, known).examples(source.pairs).features
    return features


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE) -> None:
    paths = {lang: command.output_path(output, language_of(lang).model_path) for lang in PLANS}
    relations = {
        "en": english_relations.word_relations(sizes.related_words),
        "he": hebrew_relations.word_relations(data, sizes.related_words),
    }
    sources = all_sources(data, relations, sizes)
    features = all_features(sources, relations)
    for lang, plan in PLANS.items():
        network = fitted_network(plan, sources, features, sizes)
        save_bundled(FeatureModel(extractor(lang, relations[lang]), network, graded=plan.graded), paths[lang])


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
