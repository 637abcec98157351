import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwembed
from cwembed import Vectors, normal_form, storage
from cwembed.keys import are_keys
from cwembed.spelling import ngram_rows, spelled_vectors

MASK = 2**64 - 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Don’t", "don't"),
        ("cafe\u0301", "CAFÉ"),
        ("יֶלֶד", "ילד"),
        ("עו״ד", 'עו"ד'),
        ("בית־ספר", "בית-ספר"),
        ("\u200fab\u00ad\u200e", "ab"),
        ("``", "“"),
        ("ﬁ—", "fi-"),
    ],
)
def test_spellings_share_a_normal_form(one, other):
    assert normal_form(one) == normal_form(other)
    assert normal_form('עו"ד') != normal_form("עוד")


def test_lookup_prefers_the_exact_word_and_follows_the_saved_folding(tmp_path):
    Vectors(["Apple", "apple", "Paris", "<number>"], np.eye(4), fold_numbers=True).save(tmp_path / "folded")
    folded = cwembed.load(tmp_path / "folded")
    assert folded.rows(["Apple", "APPLE", "paris", "1,200", "pear"]).tolist() == [0, 1, 2, 3, -1]
    assert "paris" not in Vectors(["Paris"], [[1]], lowercase=False)
    with pytest.raises(KeyError, match="pear"):
        folded["pear"]


@pytest.mark.parametrize(
    ("words", "matrix", "cause"),
    [(["a", "a"], np.eye(2), "twice"), (["a"], np.eye(2), "a row for each"), (["a"], [[np.nan]], "NaN")],
)
def test_bad_vectors_are_refused(words, matrix, cause):
    with pytest.raises(ValueError, match=cause):
        Vectors(words, matrix)


def test_saving_is_exact_and_quantising_twice_loses_nothing(tmp_path):
    vectors = Vectors(["a b", "\n", ""], np.random.default_rng(0).normal(size=(3, 64)), frequencies=[3, 1, 0])
    vectors.save(tmp_path / "exact")
    for again in (cwembed.load(tmp_path / "exact"), pickle.loads(pickle.dumps(vectors))):
        assert (again.words, again.frequencies.tolist()) == (vectors.words, [0.75, 0.25, 0])
        assert np.array_equal(again.matrix, vectors.matrix)
    vectors.save(tmp_path / "small", quantize=True)
    np.testing.assert_allclose(cwembed.load(tmp_path / "small").matrix, vectors.matrix, atol=0.02)
    cwembed.load(tmp_path / "small").save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "small").read_bytes()


@pytest.mark.parametrize("version", [1, 2])
def test_every_format_still_opens(saved, version):
    vectors = cwembed.load(saved / f"vectors-{version}.safetensors")
    assert (vectors.words, vectors.frequencies.tolist()) == (["sun", "ירח"], [0.75, 0.25])
    np.testing.assert_allclose(vectors.lookup(["SUN", "qzx"]), [[1, 0, 0], [-0.023, -0.73, 0.683]], atol=1e-3)


def test_a_newer_format_is_refused(tmp_path):
    storage.write(tmp_path / "new", "word vectors", 99, {}, {})
    with pytest.raises(ValueError, match="version 99"):
        cwembed.load(tmp_path / "new")


def scrambled(state):
    state = ((state ^ state >> 30) * 0xBF58476D1CE4E5B9) & MASK
    state = ((state ^ state >> 27) * 0x94D049BB133111EB) & MASK
    return state ^ state >> 31


def hashed(codes, state=0):
    for code in codes:
        state = scrambled((state + 1 + code) & MASK)
    return state


def signs(seed, dim):
    blocks = [scrambled((seed + (block + 1) * 0x9E3779B97F4A7C15) & MASK) for block in range(dim // 64 + 1)]
    return np.array([(blocks[at // 64] >> at % 64 & 1) * 2 - 1 for at in range(dim)])


@given(st.text(min_size=1, max_size=9), st.sampled_from([33, 100]), st.sampled_from([0, 7]))
def test_spelling_vectors_equal_plain_python(word, dim, buckets):
    table = np.random.default_rng(0).normal(size=(buckets, dim)).astype(np.float32)
    codes = [0x110000, *map(ord, word), 0x110000]
    ngrams = [hashed(codes[at : at + n]) for at in range(len(codes)) for n in (3, 4, 5) if at + n <= len(codes)]
    total = sum(table[ngram % buckets] if buckets else signs(ngram, dim) for ngram in ngrams)
    total = 1.25 * total / np.linalg.norm(total) + signs(hashed(codes[1:-1], 1), dim) / np.sqrt(dim)
    np.testing.assert_allclose(spelled_vectors(["x", word], table)[1], total / np.linalg.norm(total), atol=1e-5)
    assert ngram_rows(word, 11) == [ngram % 11 for ngram in ngrams]


def test_saving_never_replaces_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(ValueError, match="link"):
        Vectors(["a"], [[1]]).save(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()


@given(st.lists(st.text("aeA1'`é\u0301\u05b8שﬁς\u1100\u1161", max_size=3), max_size=3), st.booleans())
def test_words_pass_as_keys_only_if_they_are(words, fold_numbers):
    key = partial(normal_form, fold_numbers=fold_numbers)
    assert not are_keys(words, key) or [key(word) for word in words] == words
    assert are_keys(["café", "שלום", "don't"], key)
