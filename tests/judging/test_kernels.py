"""The combined method's kernels against plain Python."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import brute_force

from cwembed import Vectors
from treematch import Tree, encode
from treematch.alignment import Blend
from treematch.analysis import Analyzer, Lexicon, Relation
from treematch.judging import FEATURES, Extractor, bundled_model, lemma_bags
from treematch.languages import language_of

NOUNS = ["ant", "bee", "cow", "doe", "elk", "fox", "gnu", "hen"]
VECTORS = Vectors(NOUNS, np.linalg.qr(np.random.default_rng(0).normal(size=(40, 8)))[0].T)
LINKS = [("ant", "bee", Relation.SYNONYM, 1.0), ("doe", "cow", Relation.ANTONYM, 1.0)]
ANALYZER = Analyzer(language_of("en"), VECTORS, Lexicon.build({}, {}, [], LINKS))
SENTENCES = st.lists(st.sampled_from(NOUNS), min_size=1, max_size=5)


def chain(words):
    count = len(words)
    return Tree.from_heads(words, range(count), tags=["NOUN"] * count, relations=["dep"] * count, lemmas=words)


def examined(left, right, analyzer=ANALYZER):
    kernel = Extractor(analyzer).kernel(analyzer.analyze([left, right]))
    (features,), (alignment,) = kernel.explain(np.array([0]), np.array([1]))
    return dict(zip(FEATURES, features.tolist(), strict=True)), alignment


@given(SENTENCES, SENTENCES)
def test_overlaps_and_likeness(a, b):
    @cache
    def edits(i, j, substitution):
        if not i or not j:
            return i + j
        changed = edits(i - 1, j - 1, substitution) + substitution * (a[i - 1] != b[j - 1])
        return min(changed, edits(i - 1, j, substitution) + 1, edits(i, j - 1, substitution) + 1)

    def share(own, other, n):
        ours, theirs = ([words[at : at + n] for at in range(len(words) - n + 1)] for words in (own, other))
        return np.mean([ngram in theirs for ngram in ours]) if ours else not theirs

    def unsaid(own, other):
        return sum(0 if word in other else 0.05 if word in NOUNS[:2] and {*NOUNS[:2]} & {*other} else 1 for word in own)

    sums = [VECTORS.lookup(words).sum(axis=0) for words in (a, b)]
    expected = {
        "words_identical": a == b,
        "words_cosine": sums[0] @ sums[1] / np.linalg.norm(sums[0]) / np.linalg.norm(sums[1]),
        "words_edits": np.log1p(edits(len(a), len(b), 1)),
        "words_subsequence": edits(len(a), len(b), 2) / len(a + b),
        "words_unsaid_max": max(unsaid(a, b), unsaid(b, a)),
        "words_antonym": any({*one} - {*two} >= {"cow"} and "doe" in {*two} - {*one} for one, two in ((a, b), (b, a))),
    }
    for n, name in enumerate(("unigrams", "bigrams", "trigrams", "fourgrams"), 1):
        expected[f"words_{name}_min"], expected[f"words_{name}_max"] = sorted([share(a, b, n), share(b, a, n)])
    features = examined(chain(a), chain(b))[0]
    assert {name: features[name] for name in expected} == pytest.approx(
        {k: float(v) for k, v in expected.items()}, abs=1e-4
    )


@given(SENTENCES, SENTENCES)
def test_both_matches_are_the_best(a, b):
    trees = chain(a), chain(b)
    features, alignment = examined(*trees)
    plain = brute_force(*(encode(tree, VECTORS) for tree in trees), gap=1)
    assert features["plain_score"] == pytest.approx(plain / len(a + b), abs=1e-4)
    with_roles = alignment.match(*trees).trees
    assert features["match_score"] == pytest.approx(brute_force(*with_roles, gap=Blend().gap) / len(a + b), abs=1e-4)


def clause(agent, patient, passive, negated):
    rows = [(agent, "NOUN", "nsubj"), ("sued", "VERB", "root"), (patient, "NOUN", "obj")]
    if passive:
        rows = [(patient, "NOUN", "nsubj:pass"), ("was", "AUX", "aux:pass"), rows[1], ("by", "ADP", "case")]
        rows.append((agent, "NOUN", "obl:agent"))
    rows[1:1] = [("never", "ADV", "advmod")] * negated
    words, tags, relations = zip(*rows, strict=True)
    heads = [{"root": 0, "case": len(rows)}.get(relation, words.index("sued") + 1) for relation in relations]
    return Tree.from_heads(words, heads, tags=tags, relations=relations, lemmas=words)


CLAUSES = st.tuples(st.permutations(["bank", "tenant"]), st.booleans(), st.booleans())


@given(CLAUSES, CLAUSES)
def test_differences_follow_who_did_what(one, other):
    analyzer = bundled_model(language_of("en")).extractor.analyzer
    _, alignment = examined(*(clause(*names, *rest) for names, *rest in (one, other)), analyzer)
    expected = ["negation"] * (one[2] != other[2]) + ["roles"] * (one[0] != other[0])
    assert [change.kind for change in alignment.changes if change.sure] == expected


@given(SENTENCES, SENTENCES)
def test_bags_have_a_code_for_each_shared_and_each_lone_lemma(a, b):
    texts = ANALYZER.analyze([chain(a), chain(b), *(chain([noun]) for noun in NOUNS)]).texts
    alone = np.arange(2, 2 + len(NOUNS))
    shared = dict(zip(NOUNS, lemma_bags(texts, alone, alone).codes.tolist(), strict=True))
    expected = sorted(shared[noun] - (noun not in a or noun not in b) for noun in {*a, *b})
    codes, counts = lemma_bags(texts, np.array([0, 1]), np.array([1, 0]))
    assert (codes.tolist(), counts.tolist()) == (expected * 2, [len(expected)] * 2)
