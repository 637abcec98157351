import gzip
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwembed
from cwembed import Vectors, _formats

WORDS = ["sun", "שמש", "Sun", "1.5", "a\xa0b", "#", '"']


@pytest.fixture
def vectors():
    return Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)))


@pytest.fixture
def load(tmp_path):
    def load(content, name="vectors.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cwembed.load(tmp_path / name, **options)

    return load


def table(vectors):
    return dict(zip(vectors.words, vectors.matrix.tolist(), strict=True))


def test_a_word_may_hold_spaces(load):
    assert table(load("2 2\nice cream 1 0\ntea 0 1\n")) == {"ice cream": [1, 0], "tea": [0, 1]}
    assert load("route 66 1 0\ntea 0 1\n. . . 1 1\n").words == ["route 66", "tea", ". . ."]


def test_glove_has_no_header(load):
    assert table(load("sun 1 0\nmoon 0 1\n")) == {"sun": [1, 0], "moon": [0, 1]}
    assert table(load("7 1 0\n8 0 1\n")) == {"7": [1, 0], "8": [0, 1]}


@pytest.mark.parametrize("header", ["", "2 2\n"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: "\n" + text.replace("\n", "\n\n"),
        str.rstrip,
    ],
)
def test_text_as_users_save_it(header, change, load):
    assert table(load(change(header + "sun 1e0 -.5\nירח 0 1\n"))) == {"sun": [1, -0.5], "ירח": [0, 1]}


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.xz", "v.txt.bz2"])
def test_round_trips_are_exact(name, tmp_path, monkeypatch, vectors):
    vectors.save_word2vec(tmp_path / name)
    monkeypatch.setattr(_formats, "_BLOCK", 97)
    assert table(cwembed.load(tmp_path / name)) == table(vectors)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@given(st.integers(0, 2**32), st.integers(4, 40), st.booleans())
def test_the_format_is_told_without_an_extension(tmp_path_factory, seed, dim, binary):
    path = tmp_path_factory.getbasetemp() / "vectors"
    vectors = Vectors(WORDS, np.random.default_rng(seed).normal(size=(len(WORDS), dim)))
    vectors.save_word2vec(path, binary=binary)
    assert table(cwembed.load(path)) == table(vectors)


def test_binary_that_looks_like_text_can_be_named(load):
    assert load(b"1 1\nsun 1234\n", binary=True)["sun"] == struct.unpack("<f", b"1234")


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_reads_ours_and_we_read_its(binary, tmp_path, vectors):
    keyed = pytest.importorskip("gensim.models").KeyedVectors
    vectors.save_word2vec(tmp_path / "ours", binary=binary)
    theirs = keyed.load_word2vec_format(tmp_path / "ours", binary=binary)
    assert theirs.index_to_key == WORDS
    assert (theirs.vectors == vectors.matrix).all()
    for header in {True, binary}:
        theirs.save_word2vec_format(str(tmp_path / "theirs"), binary=binary, write_header=header)
        assert table(cwembed.load(tmp_path / "theirs")) == table(vectors)
    words, cosines = zip(*theirs.most_similar("sun", topn=4), strict=True)
    assert vectors.neighbors("sun", 4) == list(zip(words, [pytest.approx(c, abs=1e-6) for c in cosines], strict=True))


def test_spaces_are_written_so_that_other_programs_can_read_them(tmp_path):
    with pytest.warns(UserWarning, match="1 word"):
        Vectors(["ice cream", "tea"], np.eye(2)).save_word2vec(tmp_path / "v.bin")
    assert cwembed.load(tmp_path / "v.bin").words == ["ice_cream", "tea"]


def test_folded_numbers_survive_export(tmp_path):
    Vectors(["<number>", "tea"], np.eye(2), fold_numbers=True).save_word2vec(tmp_path / "v.txt")
    assert cwembed.load(tmp_path / "v.txt")["1984"].tolist() == [1, 0]


def test_the_first_of_a_repeated_word_is_kept(load):
    with pytest.warns(UserWarning, match="repeats a word in 1 row"):
        assert table(load("2 2\nsun 1 0\nsun 0 1\n")) == {"sun": [1, 0]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("1000000000 300\nsun 1 0\n", "promises 1,000,000,000 rows"),
        ("1 1000000000\nsun 1 0\n", "1,000,000,000 dimensions"),
        ("3 2\nsun 1 0\nmoon 0 1\n", "truncated: its header promises 3 rows, and it has 2"),
        ("1 2\nsun 1 0\nmoon 0 1\n", "too many rows"),
        ("2 2\nsun 1 0\nmoon 0", "line 3: expected a word and 2 number"),
        ("sun 1 0\nmoon 0", "line 2: expected a word and 2 number"),
        ("2 2\nsun 1 0\nmoon 0.5 0.5 0.5\n", "line 3: expected a word and 2 number"),
        ("sun 1 0\n\nmoon 0,5 1\n", "line 3"),
        ("sun,1,0\nmoon,0,1\n", "line 1: .* separated by spaces"),
        ("sun 1 0\nmoon nan 1\n", "'moon' holds NaN"),
        ("sun 1 0\nmoon 1e99 1\n", "'moon' holds NaN or infinity"),
        (b"sun 1 0\ncaf\xe9 0 1\n", "line 2: not UTF-8"),
        (b"1 2\ncaf\xe9 0 1\n", "line 2: not UTF-8"),
        ("sun 1 0\n".encode("utf-16"), "not UTF-8"),
        (b"2 2\nsun " + struct.pack("<2f", 1, 0) + b"\nmoon \0\0", "ends inside row 2"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(content, cause, load):
    with pytest.raises(ValueError, match=rf"vectors\.txt.*{cause}"):
        load(content)


def test_a_compressed_header_that_promises_too_much_allocates_nothing(load):
    with pytest.raises(ValueError, match="promises 1,000,000,000 rows, and it has 1"):
        load(gzip.compress(b"1000000000 2\nsun 1 0\n"), "vectors.txt.gz")


@pytest.mark.parametrize("name", ["v.safetensors", "v.bin", "v.txt.gz"])
def test_every_truncation_is_refused(name, tmp_path, load, vectors):
    (vectors.save if name == "v.safetensors" else vectors.save_word2vec)(tmp_path / name)
    whole = (tmp_path / name).read_bytes()
    for size in range(0, len(whole) - 1, 7):
        with pytest.raises(ValueError, match=name):
            load(whole[:size], name)


def test_neighbours_are_by_cosine_without_the_word_itself():
    vectors = Vectors(["a", "b", "c", "zero", "d"], [[1, 0], [9, 9], [2, 0], [0, 0], [-1, 0]])
    assert vectors.neighbors("A") == [("c", 1), ("b", pytest.approx(0.5**0.5)), ("zero", 0), ("d", -1)]
    assert vectors.neighbors("zero", 2) == [("a", 0), ("b", 0)]
    assert vectors.neighbors("a", 0) == []
    with pytest.raises(KeyError, match="'e' is not in"):
        vectors.neighbors("e")
    with pytest.raises(ValueError, match="n must be"):
        vectors.neighbors("a", -1)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("word", ["שמש".encode()[:-1], "月".encode()[:2], b""])
def test_a_row_without_a_whole_word_is_left_out(load, word, binary):
    numbers = struct.pack("<2f", 1, 0) if binary else b"1 0"
    content = b"3 2\n" + b"".join(key + b" " + numbers + b"\n" for key in (b"sun", word, b"moon"))
    with pytest.warns(UserWarning, match=r"1 row.* left out \(see (line 3|row 2)"):
        assert table(load(content, "vectors")) == {"sun": [1, 0], "moon": [1, 0]}


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_a_word_may_end_in_a_version_number(load, header):
    with pytest.warns(UserWarning, match="read as part of the word"):
        assert table(load(header + "sun 1 0\nweb 2.0 0.5 1\nmoon 0 1\n"))["web 2.0"] == [0.5, 1]


def test_other_programs_files_are_named(tmp_path):
    models = pytest.importorskip("gensim.models")
    model = models.FastText([["sun", "moon"]], vector_size=4, min_count=1, bucket=10, workers=1)
    models.fasttext.save_facebook_model(model, str(tmp_path / "v.bin"))
    model.wv.save(str(tmp_path / "v.kv"))
    np.savez(tmp_path / "v.npz", np.eye(2))
    np.save(tmp_path / "v.npy", np.eye(2))
    for name, cause in {"v.bin": "fastText", "v.kv": "gensim", "v.npz": "zip", "v.npy": "NumPy"}.items():
        with pytest.raises(ValueError, match=f"{name} is .*{cause}"):
            cwembed.load(tmp_path / name)
