"""What each part adds to the combined method, when it is fitted on a set with that part changed or taken away."""

from typing import NamedTuple

import numpy as np
import pytest
from labelled_sets import msrp, paws, percent
from sklearn.metrics import accuracy_score, roc_auc_score
from word_matchers import greedy, hungarian

from treematch.alignment import AlignmentSettings, Blend
from treematch.judging import FEATURES, Extractor, bundled_model, fit_model
from treematch.languages import language_of
from treematch.parsing.batch import parse_batch
from treematch.parsing.labels import RELATIONS

SEEDS = range(5)
RESAMPLES = 1000


class Variant(NamedTuple):
    families: tuple[str, ...] = ("words", "plain", "match", "roles")
    blend: Blend = Blend()
    word_matcher: object = None
    parse: bool = True

    def extractor(self):
        analyzer = bundled_model(language_of("en")).extractor.analyzer
        names = [name for name in FEATURES if name.startswith(self.families)]
        return Extractor(analyzer, names, AlignmentSettings(blend=self.blend), self.word_matcher)

    def examples(self, pairs):
        extractor = self.extractor()
        parses = parse_batch([text for pair in pairs for text in pair], language_of("en"))
        if not self.parse:
            parses.heads[:], parses.relations[:] = 0, RELATIONS.index("dep")
        return extractor.batch_examples(extractor.analyzer.analyze_parses(parses))


VARIANTS = {
    "everything": Variant(),
    "Hungarian word alignment": Variant(word_matcher=hungarian),
    "greedy word alignment": Variant(word_matcher=greedy),
    "a balanced tree for the parse": Variant(parse=False),
    "bare leaves, no roles_ features": Variant(
        families=("words", "plain", "match"), blend=Blend(governor=0, neighbours=0, role=0, position=0)
    ),
    "no match": Variant(families=("words",)),
}


def scores_by_seed(variant, train, classes, test):
    learned_from, (features, bags) = variant.examples(train), variant.examples(test)
    models = (fit_model(variant.extractor(), learned_from, classes.astype(np.intp), seed) for seed in SEEDS)
    return np.array([model.network.predict(features, model.lexical_weights.totals(bags))[:, 0] for model in models])


def interval_of_auc_change(truth, scores, baseline):
    """Return the middle 95% of the change in AUC, over resamples of the same test pairs for both."""
    draws = np.random.default_rng(0).integers(len(truth), size=(RESAMPLES, len(truth)))
    changes = [roc_auc_score(truth[at], scores[at]) - roc_auc_score(truth[at], baseline[at]) for at in draws]
    return "{:+.1f} to {:+.1f}".format(*100 * np.quantile(changes, [0.025, 0.975]))


@pytest.mark.parametrize("name", ["MSRP", "PAWS"])
def test_ablation(name, data, table):
    (train, classes), (test, truth) = (msrp(data, "train"), msrp(data, "test")) if name == "MSRP" else paws(data)
    scores = {label: scores_by_seed(variant, train, classes, test) for label, variant in VARIANTS.items()}
    aucs = {label: np.mean([roc_auc_score(truth, row) for row in found]) for label, found in scores.items()}
    rows = [
        (
            label,
            percent(np.mean([accuracy_score(truth, row >= 0.5) for row in found])),
            percent(aucs[label]),
            interval_of_auc_change(truth, found.mean(axis=0), scores["everything"].mean(axis=0)),
        )
        for label, found in scores.items()
    ]
    whole = VARIANTS["everything"]
    in_phrases = whole.extractor().column(whole.examples(test).features, "match_in_phrases")
    title = f"ablation on {name}; the role-aware match pairs a phrase in {np.mean(in_phrases > 0):.1%} of the pairs"
    table(title, ("variant", "accuracy", "AUC", "change in AUC"), rows)
    assert aucs["everything"] > aucs["no match"]
