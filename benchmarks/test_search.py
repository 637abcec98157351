"""`Index`, `embedder=`, grouping by story, and fitting, beside MiniLM."""

import csv
import re
from collections import Counter
from pathlib import Path

import intents
import numpy as np
import pytest
import wikipedia
from labelled_sets import msrp, percent, quora, rows_of
from minilm import MiniLM
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from treematch import Index, ParaphraseClassifier, cluster, score_pairs

pytestmark = pytest.mark.filterwarnings("ignore:the labels often forgive")


@pytest.fixture(scope="module")
def minilm():
    return MiniLM()


def fact_pairs():
    rows = rows_of(Path(__file__).with_name("facts") / "test-en.tsv")
    return [(row["text1"], row["text2"]) for row in rows], np.array([row["label"] == "same" for row in rows])


def test_routing(data, minilm, table):
    rows = []
    for source, examples in ("clinc150", 10), ("hwu64", 10), ("clinc150", 1):
        (texts, ids), (queries, truth) = (zip(*part, strict=True) for part in intents.routing(data, source, examples))
        firsts = [
            [hits[0].id for hits in Index(texts, ids=ids, embedder=embedder).search_many(queries)]
            for embedder in (None, minilm.embed)
        ]
        firsts.append(np.array(ids)[(minilm.embed(queries) @ minilm.embed(texts).T).argmax(axis=1)])
        rows.append(
            (source, len(set(ids)), examples, len(queries), *(percent(np.mean(np.equal(own, truth))) for own in firsts))
        )
    table("right intent first, %", ("set", "intents", "examples", "queries", "Index", "with MiniLM", "MiniLM"), rows)


def test_similarity_with_an_embedder(data, minilm, table):
    pairs, truth = quora(data)
    found = score_pairs(pairs, measure="similarity", embedder=minilm.embed), minilm.cosines(pairs)
    table("Quora, AUC", ("with MiniLM", "MiniLM"), [[percent(roc_auc_score(truth, own)) for own in found]])


def test_as_a_cache(data, minilm, table):
    pairs, same = fact_pairs()
    stored, queries = zip(*pairs, strict=True)
    index = Index([*wikipedia.sentences(data, 5000), *stored])
    ours, cosines = np.array([hits[0].probability for hits in index.search_many(queries, 1)]), minilm.cosines(pairs)
    rows = {"Index": ours >= 0.5, "at a probability of 0.9": ours >= 0.9}
    rows |= {"MiniLM, at a cosine of 0.9": cosines >= 0.9, "at 0.95": cosines >= 0.95}
    rows = [(name, percent(own[~same].mean()), percent(own[same].mean())) for name, own in rows.items()]
    table("a cache's hits, %", ("system", "one fact changed", "reworded"), rows)


def test_speed(data, minilm, seconds, table, tmp_path):
    texts, kept = wikipedia.sentences(data, 100_200), []
    building = seconds(lambda: kept.append(Index(texts[200:])), 1)
    kept[0].save(tmp_path / "index")
    loading = seconds(lambda: Index.load(tmp_path / "index"))
    size = (tmp_path / "index").stat().st_size >> 20
    table(
        "an index of 100,000 sentences",
        ("building, s", "loading, s", "MB"),
        [(f"{building:.1f}", f"{loading:.2f}", size)],
    )
    rows = []
    for name, queries in {"Quora": [pair[0] for pair in quora(data)[0][:200]], "Wikipedia": texts[:200]}.items():
        ours, theirs = (
            1000 * seconds(lambda run=run, queries=queries: list(map(run, queries)), 5) / len(queries)
            for run in (kept[0].search, lambda query: minilm.embed([query]))
        )
        rows.append((name, f"{ours:.1f}", f"{theirs:.1f}"))
    table("one query, ms", ("queries", "search", "MiniLM, only embedding it"), rows)


def test_grouping(data, table):
    rows = []
    for source in "clinc150", "hwu64":
        texts, truth = zip(*intents.routing(data, source, 10)[1], strict=True)
        groups = cluster(texts, accept="similar")
        rows.append(
            (source, len(texts), len(set(truth)), len(set(groups)), percent(adjusted_rand_score(truth, groups)))
        )
    table("clusters by intent", ("set", "texts", "intents", "clusters", "adjusted Rand index"), rows)

    with open(data / "he/headlines/headlines_real_digits.tsv", encoding="utf-8") as file:
        sites, times, texts = zip(*list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:], strict=True)
    are_near = np.array([bool(re.search('מבקר|דו"?ח|נתניהו|נפתלי|בזבוז|מעון', text)) for text in texts])
    story = are_near & np.array(["2015-02-17T16" <= time < "2015-02-18T07" for time in times])
    rows = []
    for name, limits in {
        "none": {},
        "within a day": {"times": times, "within": "1d"},
        "within 6 hours, other sites": {"times": times, "within": "6h", "sources": sites},
    }.items():
        groups = cluster(texts, accept="similar", lang="he", **limits)
        held = np.isin(groups, [group for group, _ in Counter(groups[story]).most_common(3)])
        rows.append(
            (name, story.sum(), (held & story).sum(), (held & are_near & ~story).sum(), (held & ~are_near).sum())
        )
    table("one story's three largest clusters", ("limits", "headlines", "in them", "on Netanyahu", "strangers"), rows)


def test_fitting(data, table):
    pairs, same = fact_pairs()
    held_out, truth = intents.labelled_pairs(data, 2000, seed=9)
    models = [None, *(ParaphraseClassifier().fit(*intents.labelled_pairs(data, 500, seed)) for seed in range(3))]
    rows = [
        (
            "fitted" if model else "bundled",
            percent(np.mean((score_pairs(held_out, model=model) >= 0.5) == truth)),
            percent(np.mean(score_pairs(pairs, model=model)[~same] < 0.5)),
            ", ".join(model.lifted_) if model else "",
        )
        for model in models
    ]
    table("fitted on 500 pairs of intents", ("model", "accuracy", "changed facts caught", "lifted"), rows)

    (train, labels), test = msrp(data, "train"), msrp(data, "test")
    cuts = [slice(start, start + 400) for start in range(0, 2000, 400)]
    found = [ParaphraseClassifier().fit(train[cut], labels[cut]).score(*test) for cut in cuts]
    table(
        "fitted on 400 pairs of MSRP",
        ("mean accuracy", "least", "most"),
        [map(percent, (np.mean(found), min(found), max(found)))],
    )
