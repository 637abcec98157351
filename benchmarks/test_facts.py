"""How well the rules read facts: changes caught, rewordings accepted, and false alarms."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
import pytest
from labelled_sets import percent, rows_of
from peer_scores import cosines, peer_accuracy, peer_auc
from sklearn.metrics import roc_auc_score

from treematch import compare_pairs, score_pairs
from treematch.analysis import KINDS

FAMILIES = {
    **dict.fromkeys(["units", "numerals", "bounds", "dates"], "number"),
    "identifiers": "name",
    "modality": "modality",
    "scope": "scope",
    "questions": "question",
    "negation": "negation",
    "words": "replaced",
    "roles": "roles",
}
FIRST_FIVE = list(FAMILIES)[:5]
TRUE_PARAPHRASES = {
    "PAWS": ("en", "en/paws/dev.tsv", {"label": "1"}),
    "Tatoeba": ("en", "en/rewordings/tatoeba.tsv.xz", {}),
    "DEMETR, no change": ("en", "en/measure_only/demetr.tsv.xz", {"change": "none"}),
    "Tatoeba, Hebrew": ("he", "he/tatoeba/pairs.tsv", {}),
    "WMT23": ("he", "he/wmt23/pairs.tsv", {}),
}
MOST_PAIRS = 10_000
WHOLE_NUMBER = re.compile(r"(?<![\w.,:/-])[1-9]\d*(?![\w:/-]|[.,]\d)")


def share(flags):
    return percent(np.mean(flags))


def pair_of(row):
    return (row["text1"], row["text2"]) if "text1" in row else (row["sentence1"], row["sentence2"])


def written_pairs(part, lang):
    paths = sorted(Path(__file__).with_name("facts").glob(f"{part}*-{lang}.tsv"))
    return [row for path in paths for row in rows_of(path)]


@pytest.mark.parametrize("lang", ["en", "he"])
@pytest.mark.parametrize("part", ["test", "dev"])
def test_by_family(part, lang, table):
    rows = written_pairs(part, lang)
    caught, named, accepted = defaultdict(list), defaultdict(list), defaultdict(list)
    for row, found in zip(rows, compare_pairs(map(pair_of, rows), lang=lang), strict=True):
        family = row["family"]
        for group in (family, "all", *["the first five"] * (family in FIRST_FIVE)):
            if row["label"] == "same":
                accepted[group].append(found.label == "paraphrase")
            else:
                caught[group].append(found.label != "paraphrase")
                named[group].append(FAMILIES[family] in {difference.kind for difference in found.differences})
    groups = [*FAMILIES, "the first five", "all"]
    figures = [(group, *(share(counts[group]) for counts in (caught, named, accepted))) for group in groups]
    table(f"Facts, {part}, {lang}", ("family", "caught", "with the right kind", "same accepted"), figures)
    assert np.mean(caught["all"]) >= 0.9


def test_the_frozen_pairs_beside_the_peer(table):
    figures = []
    for lang in ("en", "he"):
        rows = written_pairs("test", lang)
        pairs, truth = list(map(pair_of, rows)), np.array([row["label"] == "same" for row in rows])
        ours, theirs = score_pairs(pairs, lang=lang), cosines(pairs, lang)
        aucs = percent(roc_auc_score(truth, ours)), peer_auc(truth, theirs)
        figures.append((lang, *aucs, share((ours >= 0.5) == truth), peer_accuracy(truth, theirs)))
        assert roc_auc_score(truth, ours) > 0.8
    table("The frozen pairs of facts", ("language", "AUC", "MiniLM's", "accuracy at 0.5", "MiniLM's best"), figures)


def test_false_alarms(data, table):
    """The rules were written with an eye on these."""
    figures = []
    for name, (lang, path, wanted) in TRUE_PARAPHRASES.items():
        pairs = [pair_of(row) for row in rows_of(data / path) if wanted.items() <= row.items()][:MOST_PAIRS]
        sure = [{one.kind for one in found.differences if one.sure} for found in compare_pairs(pairs, lang=lang)]
        counts = Counter(kind for kinds in sure for kind in kinds)
        by_kind = [f"{100 * counts[kind] / len(pairs):.1f}" for kind in KINDS[:-2]]
        figures.append((name, f"{len(pairs):,}", share(list(map(bool, sure))), *by_kind))
        assert np.mean(list(map(bool, sure))) <= (0.05 if lang == "en" else 0.08)
    table("True paraphrases with a sure difference, %", ("set", "pairs", "any", *KINDS[:-2]), figures)


def test_a_number_times_ten(data, table):
    sentences = [row["#1 String"] for row in rows_of(data / "en/msrp/msr_paraphrase_test.txt")]
    random, figures = Random(0), []
    for others in (0, 3, 10):
        pairs = []
        for sentence in sentences:
            if numbers := list(WHOLE_NUMBER.finditer(sentence)):
                end, context = random.choice(numbers).end(), random.sample(sentences, others)
                pairs.append([" ".join([*context, text]) for text in (sentence, f"{sentence[:end]}0{sentence[end:]}")])
        accepted = score_pairs(pairs) >= 0.5
        figures.append((others, len(pairs), share(accepted)))
        assert accepted.mean() <= 0.005
    table("A number multiplied by ten, in MSRP test", ("equal sentences before it", "pairs", "accepted, %"), figures)
