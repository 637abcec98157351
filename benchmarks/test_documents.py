"""`compare_documents` and `check`, beside overlaps of words."""

import subprocess
import sys
from collections import Counter, defaultdict
from random import Random

import essays
import numpy as np
import pytest
import revisions
import wikipedia
from claims import planted, qags
from labelled_sets import demetr, percent, wikipedia_edits
from sklearn.metrics import roc_auc_score

from recipes.common.sources import tab_rows
from treematch import check, check_many, compare_documents, compare_pairs, parse_many

ONE_RUN = """
import sys, treematch
from pathlib import Path
def peak():
    return int(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
treematch.compare_documents("It rained. We left.", "It poured. We went.")
before = peak()
treematch.compare_documents(*map(Path, sys.argv[1:]))
print(peak(), peak() - before)
"""


def test_revisions(data, table):
    sets = {
        "English, frozen": revisions.written("en-test") * 3,
        "English, tuned on": revisions.written("en-dev") * 3,
        "Hebrew, frozen": revisions.written("he-test") * 3,
        "Hebrew, tuned on": revisions.written("he-dev") * 3,
        "DEMETR and WikiSplit": revisions.from_translations(data),
        "WMT23, Hebrew": revisions.from_wmt23(data),
    }
    columns, rows = ("paired", "changed", "reworded", "same"), []
    for name, documents in sets.items():
        found = revisions.figures(documents)
        rows.append((name, *(percent(found[column]) if column in found else "" for column in columns)))
        assert found["paired"] > 0.95
    table("revised documents, % right", ("documents", *columns), rows)


def test_an_edit_among_equal_sentences(data, table):
    random, context = Random(0), wikipedia.sentences(data, 2000)
    hebrew = [pair for pair in tab_rows(data / "he/wmt23/pairs.tsv")[1:] if pair[0][-1] == pair[1][-1] == "."]
    english = [pair for pair in [*demetr(data)[0], *wikipedia_edits(data)[0]] if pair[0][-1] == pair[1][-1] == "."]
    rows = []
    for name, pairs, others in (
        ("English", english, context),
        ("Hebrew", hebrew[:600], [pair[0] for pair in hebrew[600:]]),
    ):
        pairs, longer = random.sample(pairs, 400), []
        for pair in pairs:
            around = random.sample(others, random.randint(1, 20))
            place = random.randint(0, len(around))
            longer.append([" ".join([*around[:place], text, *around[place:]]) for text in pair])
        labels = ([one.label for one in compare_pairs(some)] for some in (pairs, longer))
        rows.append((name, percent(np.mean(np.equal(*labels)))))
        assert float(rows[-1][1]) > 98
    table("one edit among 1 to 20 equal sentences", ("language", "the label that it has alone, %"), rows)


def _beside_overlaps(name, pairs, truth, ours):
    overlaps = {size: roc_auc_score(truth, [essays.overlap(*pair, size) for pair in pairs]) for size in range(1, 6)}
    best = max(overlaps, key=overlaps.get)
    return name, len(pairs), percent(roc_auc_score(truth, ours)), percent(overlaps[best]), best


def test_reuse(data, table):
    sets = essays.from_data(data) | {f"written, {kind}": essays.written([kind]) for kind in ("light", "heavy")}
    rows = []
    for name, found in sets.items():
        pairs, truth = [one[:2] for one in found], np.array([one[2] for one in found])
        ours = np.array([compare_documents(*pair).reused for pair in pairs])
        rows.append(
            (*_beside_overlaps(name, pairs, truth, ours), f"{ours[truth].mean():.2f}", f"{ours[~truth].mean():.2f}")
        )
        assert ours[~truth].mean() < 0.15
    table("reused", ("essays", "count", "AUC", "the best overlap's", "its n", "mean if copied", "if honest"), rows)


def test_summaries(data, table):
    rows = []
    for part in ("cnndm", "xsum"):
        pairs, truth = qags(data, part)
        ours = np.array([found.probability for found in check_many(pairs)])
        shares = (percent(np.mean(ours[kept] >= 0.5)) for kept in (truth, ~truth))
        rows.append((*_beside_overlaps(part, pairs, truth, ours), *shares))
        assert float(rows[-1][2]) > float(rows[-1][3])
    table("QAGS", ("part", "claims", "AUC", "the best overlap's", "its n", "true accepted", "false accepted"), rows)


def test_claims_about_a_long_source(data, table):
    counts = defaultdict(Counter)
    for kind, source, claim, sentence in planted(data, sorted({pair[0] for pair in qags(data, "xsum")[0]})):
        found = check(source, claim)
        has_evidence = any(one.text == sentence for checked in found.sentences for one in checked.evidence)
        counts[kind].update(["all", found.label, *["evidence"] * has_evidence])
    columns = "supported", "contradicted", "unsupported", "evidence"
    rows = [(kind, own["all"], *(percent(own[name] / own["all"]) for name in columns)) for kind, own in counts.items()]
    table("a claim about a source of 700 words, %", ("claim", "count", *columns), sorted(rows))
    assert counts["one fact changed"]["supported"] < 0.1 * counts["one fact changed"]["all"]


def _versions(sentences, words, shuffled=False):
    """Drop a word from every fifth sentence."""
    old = sentences[: np.searchsorted(np.cumsum([text.count(" ") + 1 for text in sentences]), words)]
    new = [text if at % 5 else " ".join(text.split(" ")[:2] + text.split(" ")[3:]) for at, text in enumerate(old)]
    return old, Random(0).sample(new, len(new)) if shuffled else new


def _text(sentences):
    return "\n\n".join(" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5))


def test_speed_against_parsing(data, seconds, table):
    old, new = _versions(wikipedia.sentences(data, 1000), 10_000)
    ours, parsing = (
        seconds(lambda: compare_documents(_text(old), _text(new)), 7),
        seconds(lambda: list(parse_many(old + new)), 7),
    )
    table(
        "two versions of 10,000 words",
        ("ms", "against parsing both"),
        [(f"{1000 * ours:.0f}", f"{ours / parsing:.1f}×")],
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("shuffled", [False, True])
def test_growth(data, seconds, table, tmp_path, shuffled):
    sentences, rows, paths = wikipedia.sentences(data, 60_000), [], [tmp_path / "old", tmp_path / "new"]
    for words in (10_000, 100_000, 1_000_000):
        for path, version in zip(paths, _versions(sentences, words, shuffled), strict=True):
            path.write_text(_text(version), encoding="utf-8")
        peak, added = map(int, subprocess.check_output([sys.executable, "-c", ONE_RUN, *paths]).split())
        time = seconds(lambda: compare_documents(*paths), 1 if words > 100_000 else 3)
        rows.append((f"{words:,}", f"{time:.2f}", peak // 1024, added // 1024))
    table(
        f"growth, {'shuffled' if shuffled else 'in order'}", ("words", "seconds", "peak MB", "over the models'"), rows
    )
