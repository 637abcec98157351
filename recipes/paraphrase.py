"""Rebuild the bundled paraphrase models, after the vectors and parsers: python -m recipes.paraphrase DATA"""

import sys
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from cwembed import storage
from treematch import models
from treematch.paraphrase._lexicon import Relation
from treematch.paraphrase.combined import BUNDLED_KIND, BUNDLED_VERSION, Combined
from treematch.paraphrase.lexicon import Lexicon
from treematch.paraphrase.method import Setup
from treematch.paraphrase.network import Network, Training, fit_network
from treematch.paraphrase.reader import Reader

from . import sources
from .closed_classes import closed_classes
from .headline_style import headline_pairs, noun_phrases
from .relations import word_relations
from .rewriting import made_pairs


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
    same, partial = (np.array([row[2] == label for row in rows]) for label in ("paraphrase", "partial"))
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


def all_sources(data: Path, english: Sequence[Sequence[str]], hebrew: Sequence[Sequence[str]]) -> dict[str, Source]:
    files = (data / f"he/tatoeba/{name}.tsv" for name in ("pairs", "linked_pairs"))
    tatoeba = [(*row, "paraphrase") for path in files for row in sources.tab_rows(path)[1:]]
    statements = [
        row for row in (*tatoeba * 3, *hebrew[:8000]) if row[2] == "paraphrase" and 3 <= row[0].count(" ") <= 8
    ]
    lead_ins = noun_phrases([row[0] for row in hebrew[:5000]], "he")
    paws = [(a, b, "paraphrase" if same else "different") for a, b, same in sources.paws_parts(data)[0]]
    return {
        "made-en": labelled("en", english),
        "made-he": labelled("he", hebrew),
        "tatoeba": labelled("he", tatoeba),
        "headlines": labelled("he", headline_pairs(statements, lead_ins, 12_000), tells_partial=0),
        "paws": labelled("en", paws, tells_partial=0.3),
        "sts": graded(sources.open_sts_train(data)),
    }


def unfitted_model(lang: str, relations: Iterable[Sequence]) -> Combined:
    links = [(one, other, Relation[name.upper()], float(strength)) for one, other, name, strength in relations]
    model = Combined(Setup(lang))
    model.reader = Reader(models.word_vectors(lang), Lexicon.build(*closed_classes(lang), links))
    return model


def fitted_network(plan: Plan, data: Mapping[str, Source], features: Mapping[str, NDArray[np.float32]]) -> Network:
    blocks = [
        (features[name], data[name].targets, data[name].weights * share / len(data[name].pairs))
        for name, share in plan.shares.items()
    ]
    network = fit_network(*map(np.concatenate, zip(*blocks, strict=True)), plan.training)
    network.arrays["output"][0, network.inputs] += plan.lenience
    return network


def all_features(data: Mapping[str, Source], relations: Mapping[str, list]) -> dict[str, NDArray[np.float32]]:
    """Rule-made pairs take their words from the lexicon. Hiding a part of it shows the network its gaps."""
    features = {}
    for name, source in data.items():
        known = relations[source.lang]
        if name.startswith("made"):
            known = [row for row in known if zlib.crc32(" ".join(sorted(row[:2])).encode()) % 100 >= HIDDEN_PERCENT]
        features[name] = unfitted_model(source.lang, known).measure(source.pairs)[0]
    return features


def save_models(data: Mapping[str, Source], relations: Mapping[str, list]) -> None:
    features = all_features(data, relations)
    for lang, plan in PLANS.items():
        model = unfitted_model(lang, relations[lang])
        model.network, model.graded = fitted_network(plan, data, features), plan.graded
        path = sources.MODELS / f"paraphrase-{lang}.safetensors"
        storage.write(path, BUNDLED_KIND, BUNDLED_VERSION, *model.to_arrays(with_vectors=False))


def main(data: Path) -> None:
    pairs = all_sources(data, made_pairs("en", data, 50_000), made_pairs("he", data, 30_000))
    save_models(pairs, {lang: list(word_relations(lang, data)) for lang in PLANS})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
