"""The index's kernels against plain twins."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_hashes import hash_of, mixed

from treematch import Tree
from treematch.judging import bundled_model
from treematch.languages import language_of
from treematch.search.index import _scan, _terms
from treematch.search.index.byte_vectors import ByteVectors, in_bytes
from treematch.search.index.postings import Segment

SEEDS = st.integers(0, 2**32 - 1)


def plain_term(code, is_word):
    return (code * 0x9E3779B97F4A7C15 % 2**64) >> 45 << 1 | is_word


@given(st.lists(st.text("abcxyz", min_size=1, max_size=6), min_size=1, max_size=8))
def test_terms(words):
    tree = Tree.from_heads(words, range(len(words)), tags=["NOUN"] * len(words), lemmas=words)
    starts, terms = _terms.terms_of(bundled_model(language_of("en")).extractor.analyzer.analyze([tree, tree]).texts)
    expected = {plain_term(hash_of(word), True) for word in words}
    for letters in (list(map(ord, f" {word} ")) for word in words):
        runs = zip(letters, letters[1:], letters[2:], strict=False)
        expected |= {plain_term(mixed(first << 21 | second, third), False) for first, second, third in runs}
    own = terms[: starts[1]].tolist()
    assert terms.tolist() == sorted(set(own)) * 2
    assert expected < set(own) and len(own) == len(expected) + 1  # one is of the whole text


@given(SEEDS, st.integers(1, 200), st.integers(1, 140))
def test_cosines(seed, count, width):
    random = np.random.default_rng(seed)
    query, *vectors = random.normal(size=(count + 1, width)).astype(np.float32)
    table, scores = ByteVectors(), np.ones(count, np.float32)
    for part in np.array_split(np.array(vectors), min(count, 3)):
        table.append(*in_bytes(part))
    table.add_cosines(query, 2, scores)
    (rounded, scales), (asked, scale) = in_bytes(np.array(vectors)), in_bytes(query[None], 63)
    assert scores == pytest.approx(1 + 2 * scale * scales * (rounded.astype(int) @ asked[0]), abs=1e-3)
    assert table.rows(np.arange(count))[0].tolist() == rounded.tolist()


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9))), st.lists(st.integers(0, 11)), st.integers(0, 10))
def test_postings(entries, query, size):
    terms, rows = np.array(list(entries), np.uint32).reshape(-1, 2).T
    scores, weights = np.zeros(size, np.float32), np.arange(1, len(query) + 1, dtype=np.float32)
    _scan.add_postings(*Segment.of(terms, rows), np.array(query, np.uint32), weights, scores)
    shared = [
        [weight for term, weight in zip(query, weights, strict=True) if (term, row) in entries] for row in range(size)
    ]
    assert scores.tolist() == list(map(sum, shared))


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-1, 2))), st.integers(-1, 2), st.integers(0, 6))
def test_highest(rows, group, count):
    scores, groups = np.array(rows).reshape(-1, 2).T
    allowed = [at for at, own in enumerate(groups) if own >= 0 and group in (-1, own)]
    expected = sorted(allowed, key=lambda at: -scores[at])[:count]
    assert _scan.highest(scores.astype(np.float32), groups.astype(np.int32), group, count) == expected


def test_arrays_that_do_not_fit_are_refused():
    floats, one = np.zeros(65, np.float32), np.zeros(1, np.uint32)
    with pytest.raises(ValueError, match="do not fit"):
        _scan.add_cosines(np.zeros((1, 1, 64, 4), np.int8), floats, floats, np.zeros(4, np.uint8), 1, floats)
    with pytest.raises(ValueError, match="its start"):
        _scan.add_postings(one, np.zeros(1, np.int64), one, one, floats[:1], floats)
    with pytest.raises(ValueError, match="its group"):
        _scan.highest(floats, np.zeros(1, np.int32), 0, 1)
