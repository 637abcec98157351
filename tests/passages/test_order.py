"""The pairing of identical sentences, and what counts as moved, against their definitions."""

from collections import Counter
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from treematch.judging import bundled_model
from treematch.languages import language_of, word_vectors
from treematch.passages import Group, moved_groups, one
from treematch.passages.identical import identical_pairs

KEYS = st.lists(st.sampled_from("abcde"), max_size=12)


@given(KEYS, KEYS)
def test_as_many_identical_sentences_pair_as_can(left, right):
    pairs = identical_pairs(left, right)
    assert all(left[at] == right[other] for at, other in pairs.items())
    assert len(set(pairs.values())) == len(pairs) == (Counter(left) & Counter(right)).total()


def test_a_repeated_sentence_pairs_with_the_copy_in_its_place():
    assert identical_pairs("AxBxCx", "AxByCx") == {at: at for at in (0, 1, 2, 4, 5)}
    assert identical_pairs("AxBxCxD", "ayyycxd") == {5: 5}


@given(st.integers(0, 7).flatmap(lambda size: st.permutations(range(size))))
def test_the_fewest_groups_have_moved(order):
    groups = [Group(one(left), one(right)) for right, left in enumerate(order)]
    staying = [group.left.start for group in groups if group not in moved_groups(groups)]
    rising = [
        some for size in range(len(order) + 1) for some in combinations(order, size) if list(some) == sorted(some)
    ]
    assert staying == sorted(staying) and len(staying) == max(map(len, rising))


@given(st.lists(st.lists(st.sampled_from(["Oslo", "two", "2", "dogs", "ran", "the", ","])).map(" ".join), max_size=4))
def test_terms_are_the_analysed_words(texts):
    analysed = bundled_model(language_of("en")).extractor.analyzer.analyze(texts).texts
    starts, concepts, weights, _ = analysed.terms()
    for at, text in enumerate(texts):
        words, own = analysed.words(at), slice(starts[at], starts[at + 1])
        known = [word for word in text.split() if word != ","]
        vectors = word_vectors(language_of("en")).lookup(known).reshape(len(known), 128)
        np.testing.assert_allclose(
            analysed.word_vectors(at), vectors / np.linalg.norm(vectors, axis=1)[:, None], atol=1e-6
        )
        assert concepts[own].tolist() == [word.concept for word in words]
        assert weights[own].tolist() == [
            word.weight * (form != ",") for word, form in zip(words, text.split(), strict=True)
        ]
