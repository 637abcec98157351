"""The combined method's kernels against plain Python."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import brute_force

from cwembed import Vectors
from treematch import Tree, encode
from treematch.paraphrase import _words
from treematch.paraphrase._examine import Examiner
from treematch.paraphrase._lexicon import Relation
from treematch.paraphrase.combined import BLEND, FEATURES, bundled
from treematch.paraphrase.differences import KINDS
from treematch.paraphrase.lexicon import Lexicon
from treematch.paraphrase.network import Network, Training, fit_network
from treematch.paraphrase.reader import Reader
from treematch.parsing.batch import RELATIONS, UPOS, batch_from_trees, parse_batch

NOUNS = ["ant", "bee", "cow", "doe", "elk", "fox", "gnu", "hen"]
VECTORS = Vectors(NOUNS, np.linalg.qr(np.random.default_rng(0).normal(size=(40, 8)))[0].T)
LINKS = [("ant", "bee", Relation.SYNONYM, 1.0), ("doe", "cow", Relation.ANTONYM, 1.0)]
READER = Reader(VECTORS, Lexicon.build({}, {}, [], LINKS))
SENTENCES = st.lists(st.sampled_from(NOUNS), min_size=1, max_size=5)


def chain(words):
    count = len(words)
    return Tree.from_heads(words, range(count), tags=["NOUN"] * count, relations=["dep"] * count, lemmas=words)


def examined(left, right, reader=READER):
    features, changes, _, vectors, _ = Examiner(reader.read(batch_from_trees([left, right], "en")), BLEND).explain(0, 1)
    return dict(zip(FEATURES, features[0].tolist(), strict=True)), changes, vectors


def test_tags_and_arcs_are_numbered_as_the_parser_numbers_them():
    assert tuple(tag.name for tag in _words.Tag) == UPOS
    assert tuple(arc.name.rstrip("_").replace("_", ":").lower() for arc in _words.Arc) == RELATIONS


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
    features, _, vectors = examined(*trees)
    plain = brute_force(*(encode(tree, VECTORS) for tree in trees), gap=1)
    assert features["plain_score"] == pytest.approx(plain / len(a + b), abs=1e-4)
    with_roles = [Tree(tree.parents, rows) for tree, rows in zip(trees, vectors, strict=True)]
    assert features["match_score"] == pytest.approx(brute_force(*with_roles, gap=BLEND["gap"]) / len(a + b), abs=1e-4)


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
    _, changes, _ = examined(*(clause(*names, *rest) for names, *rest in (one, other)), reader=bundled("en").reader)
    expected = ["negation"] * (one[2] != other[2]) + ["roles"] * (one[0] != other[0])
    assert [KINDS[kind] for kind, sure, _, _ in changes if sure] == expected


SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SMALL = f"{SMALL} seventeen eighteen nineteen".split()
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spelled(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spelled(number // size)} {name}" + (f"{' and' * (rest < 100)} {spelled(rest)}" if rest else "")
    return SMALL[number] if number < 20 else TENS[number // 10] + (f"-{SMALL[number % 10]}" if number % 10 else "")


def numbers(text, lang="en"):
    return bundled(lang).reader.read(parse_batch([text], lang)).numbers(0)


@given(st.integers(2, 999) | st.integers(2, 999_999_999))
def test_numbers_in_words_and_digits(number):
    assert numbers(f"We sold {spelled(number)} cars") == numbers(f"We sold {number:,} cars") == [number]


@pytest.mark.parametrize(
    ("text", "lang", "values"),
    [
        ("It cost 1.1 million, or $1.1m", "en", [1_100_000] * 2),
        ("between five and six hours, not two and a half", "en", [5, 6, 2.5]),
        ("נפצעו עשרים וחמישה אנשים", "he", [25]),
        ("הגיעו שלושת אלפים אנשים ושישה עשר כלבים", "he", [3000, 16]),
    ],
)
def test_other_numbers(text, lang, values):
    assert numbers(text, lang) == values


@given(st.integers(1, 40), st.integers(1, 20), st.integers(0, 999))
def test_the_network_kernel(inputs, units, seed):
    random = np.random.default_rng(seed)
    shapes = {"centres": inputs, "scales": inputs, "hidden": (units, inputs + 1), "output": (2, inputs + 1 + units)}
    arrays = {name: random.normal(size=shape) for name, shape in shapes.items()}
    features = (9 * random.normal(size=(3, inputs))).astype(np.float32)
    values = np.clip((np.sign(features) * np.log1p(abs(features)) - arrays["centres"]) * arrays["scales"], -5, 5)
    values = np.column_stack([values, np.ones(3)])
    logits = np.hstack([values, np.maximum(values @ arrays["hidden"].T, 0)]) @ arrays["output"].T
    np.testing.assert_allclose(Network(arrays).predict(features), 0.5 + np.tanh(logits / 2) / 2, atol=1e-4)


def test_the_network_learns_what_is_not_linear_and_ignores_unknown_targets():
    features = np.random.default_rng(0).normal(size=(2000, 2)).astype(np.float32)
    wanted = np.column_stack([features.prod(axis=1) > 0, features[:, 0] > 0])
    known = np.column_stack([np.ones(2000), np.arange(2000) % 4 == 0])
    network = fit_network(features, wanted * known, known, Training(members=2, steps=600, noise=0.05, decay=0.1))
    assert ((network.predict(features) > 0.5) == wanted).mean(axis=0).min() > 0.9


@given(SENTENCES, SENTENCES)
def test_bags_have_a_code_for_each_shared_and_each_lone_lemma(a, b):
    texts = READER.read(batch_from_trees([chain(a), chain(b), *(chain([noun]) for noun in NOUNS)], "en"))
    alone = np.arange(2, 2 + len(NOUNS))
    shared = dict(zip(NOUNS, texts.bags(alone, alone)[0].tolist(), strict=True))
    expected = sorted(shared[noun] - (noun not in a or noun not in b) for noun in {*a, *b})
    codes, counts = texts.bags(np.array([0, 1]), np.array([1, 0]))
    assert (codes.tolist(), counts.tolist()) == (expected * 2, [len(expected)] * 2)
