"""Each kernel against a slow, plain twin."""

import gc
import os
import pickle
import re
import subprocess
import sys
import unicodedata
import weakref
from pathlib import Path

import numpy as np
import plain_parser as plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cwembed import normal_form
from treematch import Tree
from treematch.languages import language_of
from treematch.parsing.batch import parse_batch
from treematch.parsing.labels import RELATIONS, SHAPES, UPOS
from treematch.parsing.model import lemmatizer_from
from treematch.parsing.stages import EasyFirst, Labeler, Learner, Lemmatizer, Lexicon, Segmenter, Tagger, Weights
from treematch.parsing.tokens import Role, Tokenizer
from treematch.parsing.training.lemma_rules import compile_rules
from treematch.parsing.training.lexicon import Entry, lexicon_arrays
from treematch.trees.tree import annotations_of

CONVENTIONS = language_of("en").conventions
TOKENIZER = Tokenizer(CONVENTIONS)
SEEDS = st.integers(0, 2**32)
SENTENCES = st.lists(st.text("abוי0,", min_size=1, max_size=5), min_size=1, max_size=12)
LONG_SENTENCES = st.lists(st.text("abוי0,", min_size=1, max_size=2), min_size=34, max_size=45)
TAG_OF = [*range(17), 7, 7, 15]


def random_table(random):
    return random.integers(-128, 128, 5000, dtype=np.int8)


def random_lexicon(random, words):
    entries = {word.translate(plain.PLAIN): Entry(*random.integers(0, 72, 8).tolist()) for word in words}
    return entries, Lexicon(**lexicon_arrays(entries, TOKENIZER))


def spelled(batch, text):
    return [text[start:end] for start, end in batch.offsets()]


@given(st.lists(st.text("aZéÅçΩж07ךמִ\u0301\u200fﬁ’“–", min_size=1).filter(lambda word: "’’" not in word)))
def test_letters_are_the_normal_form_less_accents(words):
    words = ["x" + re.sub("’\u200f*", "’x", word) for word in words]
    bare = [re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", normal_form(word))) for word in words]
    assert TOKENIZER.hashes(words).tolist() == [plain.hashed(word) for word in bare]


PLAIN_TOKEN = re.compile(
    rf"""
    (?:{"|".join(CONVENTIONS.abbreviations)})\.(?!\.\.)
    | [a-z]+?(?=n't\b) | n't\b | '(?:{"|".join(CONVENTIONS.clitics)})\b
    | \d+(?:\.\d+|,\d{{1,3}}(?!\d))*
    | (?:(?:{"|".join(CONVENTIONS.bound_prefixes)})-(?=[a-z]))?[a-z]+
    | [א-ת]+(?:"[א-ת](?![א-ת]))?
    | [.!?]+ | -+ | \S
    """,
    re.VERBOSE,
)
CHUNKS = st.tuples(
    st.sampled_from(["", "(", '"', "$"]),
    st.sampled_from(["cat", "isn't", "dog's", "mr.", "non-stop", "top-ten", "3.5", "1,200", "4,2015", 'צה"ל', "ב-10"]),
    st.sampled_from(["", ",", ")", "!?", "%", '",', "--"]),
).map("".join)


@given(st.lists(CHUNKS, max_size=10).map(" ".join))
def test_tokenizer(text):
    assert spelled(TOKENIZER.tokenize([text]), text) == PLAIN_TOKEN.findall(text)


@given(st.lists(st.sampled_from(["cat", "Dog", ".", "?", ",", ")"]), min_size=1, max_size=20))
def test_sentence_splitter(words):
    marks = "".join({"cat": "c", "Dog": "D"}.get(word, word) for word in ["cat", "cat", *words])
    ends = [found.end() for found in re.finditer(r"(?<!\.)\.\)*(?=c)|\?(?=c)|[.?]\)*(?=D)", marks)]
    assert TOKENIZER.take_words([["cat", "cat", *words]], find_sentences=True).sentences().tolist() == [
        0,
        *ends,
        len(marks),
    ]


@given(st.lists(st.text("והבלשכמרנים", min_size=1, max_size=7), min_size=1, max_size=5), SEEDS)
def test_segmenter(tokens, seed):
    random = np.random.default_rng(seed)
    tokens = [token[:-1].replace("ם", "מ") + token[-1] for token in tokens]
    entries, lexicon = random_lexicon(random, [token[start:] for token in tokens[::2] for start in (0, 1)])
    table, text = random_table(random), " ".join(tokens)
    batch = TOKENIZER.tokenize([text])
    batch.run([lexicon, Segmenter(Weights(table), lexicon, TOKENIZER)])
    assert spelled(batch, text) == plain.segment(table, entries, tokens)


@settings(max_examples=60)
@given(SENTENCES | LONG_SENTENCES, SEEDS)
def test_tagger_parser_and_labeler(texts, seed):
    random = np.random.default_rng(seed)
    entries, lexicon = random_lexicon(random, texts[::2])
    tagger, parser, labeler = (random_table(random) for _ in range(3))
    batch = TOKENIZER.take_words([texts])
    batch.run([lexicon, Tagger(Weights(tagger), TAG_OF), EasyFirst(Weights(parser)), Labeler(Weights(labeler))])
    words = [plain.word_of(text, entries) for text in texts]
    plain.tag(tagger, TAG_OF, words)
    plain.attach(parser, words)
    plain.label(labeler, words)
    columns = batch.columns()
    assert np.column_stack([columns.tags, columns.fine_tags, columns.relations]).tolist() == [
        [word.tag, word.fine_tag, word.relation] for word in words
    ]
    assert batch.heads().tolist() == [word.head for word in words]


@pytest.mark.skipif("TREEMATCH_SIMD" in os.environ, reason="one instruction set was chosen")
@pytest.mark.parametrize("level", ["portable", "avx2"])
def test_every_instruction_set(level):
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_tagger_parser_and_labeler"]
    result = subprocess.run(command, env={**os.environ, "TREEMATCH_SIMD": level}, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@settings(max_examples=30)
@given(SENTENCES, SEEDS)
def test_learner(texts, seed):
    gold = np.random.default_rng(seed).integers(0, len(TAG_OF), len(texts), dtype=np.uint8)
    size, margin = 5000, 1.0
    weights, squares, history = np.zeros(size, np.float32), np.full(size, 8, np.float32), [np.zeros(size)]

    def learn(at, features, totals):
        right = int(gold[at])
        rival = int((totals - np.float32(margin) * (np.arange(len(totals)) == right)).argmax())
        for fine_tag, sign in ((right, 1), (rival, -1)) if rival != right else ():
            for column in [17 + fine_tag, *[TAG_OF[fine_tag]] * (TAG_OF[right] != TAG_OF[rival])]:
                for cell in plain.offsets(size, features) + column:
                    squares[cell] += 1
                    weights[cell] += sign / np.sqrt(squares[cell])
        history.append(weights.copy())

    plain.tag(weights, TAG_OF, [plain.word_of(text, {}) for text in texts], learn)
    learner = Learner(size, margin, 0, 0)
    Tagger(learner, TAG_OF).learn(TOKENIZER.take_words([texts]), [0], gold)
    np.testing.assert_allclose(learner.averaged(), np.mean(history, axis=0), atol=1e-5)


WORDS = st.text("abs", min_size=1, max_size=6)


@given(st.dictionaries(st.tuples(WORDS, st.integers(0, len(TAG_OF) - 1)), WORDS, min_size=1))
def test_lemmatizer_returns_each_lemma_that_it_was_given(lemmas):
    rules = compile_rules([(*key, lemma) for key, lemma in lemmas.items()], TAG_OF, {}, TOKENIZER)
    words, fine_tags = zip(*lemmas, strict=True)
    batch = TOKENIZER.take_words([words])
    batch.set_tags(np.array(TAG_OF, np.uint8)[list(fine_tags)], np.array(fine_tags, np.uint8))
    strings, *numbers, rare = lemmatizer_from(rules, CONVENTIONS).lemmatize(batch)
    assert rare == np.flatnonzero(numbers[0] < 0).tolist()
    assert np.array(strings)[np.array(numbers)].tolist() == [list(words), list(lemmas.values())]
    assert sorted(strings) == sorted({*words, *lemmas.values()})


def test_kernels_number_the_labels_as_python_does():
    source = (Path(__file__).parents[2] / "treematch/parsing/label_ids.pxd").read_text()
    tags, relations, shapes = (re.findall("[A-Z_]+", body) for body in re.split(r"cdef enum \w+:", source)[1:])
    assert tuple(tags) == UPOS
    assert tuple(name.rstrip("_").replace("_", ":").lower() for name in relations) == RELATIONS
    assert tuple(name.removeprefix("WITH_").lower() for name in shapes) == SHAPES


def test_kernels_refuse_what_would_take_them_out_of_bounds():
    batch, learner = TOKENIZER.take_words([["a", "b"]]), Learner(100, 1, 0, 0)
    one = np.zeros(1, np.uint8)
    for call in (
        lambda: Weights(np.zeros(64, np.int8)),
        lambda: Lexicon(np.zeros(2, np.uint32), np.zeros((1, 8), np.uint8)),
        lambda: Tagger(learner, [17]),
        lambda: Tagger(learner, [0]).learn(batch, [0], np.ones(2, np.uint8)),
        lambda: Tagger(learner, [0]).learn(batch, [1], np.zeros(2, np.uint8)),
        lambda: EasyFirst(learner).learn(batch, [0], np.array([0, 3], np.int32), False),
        lambda: Labeler(learner).learn(batch, [0], one),
        lambda: Lemmatizer(np.zeros(1, np.uint32), one, np.ones(1, np.int32), "a\n", ()),
        lambda: batch.set_tags(one, one),
        lambda: TOKENIZER.take_words([[1]]),
    ):
        with pytest.raises(ValueError, match=r"\w"):
            call()


@given(
    st.lists(st.lists(st.sampled_from(["Anna", "sued", "the", "Mice", "café", "לעיר", "."]), min_size=1), max_size=4)
)
def test_a_trees_columns_are_the_batchs(texts):
    batch = parse_batch([" ".join(words) for words in texts], language_of("en"))
    for number, text in enumerate(batch.texts):
        tree = batch.tree(number)
        expected = []
        for at in range(batch.starts[number], batch.starts[number + 1]):
            start, end = batch.offsets[at]
            tag, lemma = UPOS[batch.tags[at]], batch.keys[batch.lemma_ids[at]]
            if tag == "PROPN" and lemma == batch.keys[batch.key_ids[at]]:
                lemma = text[start:end]
            expected.append((text[start:end], (start, end), tag, RELATIONS[batch.relations[at]], lemma))
        assert list(zip(tree.words, tree.offsets, tree.tags, tree.relations, tree.lemmas, strict=True)) == expected
        assert tree.parents.tolist() == Tree.from_heads(tree.words, tree.heads).parents.tolist()


SPLIT_TOKEN = re.compile(b"%c*(?:%c|%c%c)" % (Role.PREFIX, Role.STEM, Role.STEM_BEFORE_SUFFIX, Role.SUFFIX))
HEBREW_TEXTS = st.lists(st.sampled_from(["לעיר", "וכשהלכנו", "ספרו", "בביתם", "אני", "ב-10", "."]), min_size=1)


@given(st.lists(HEBREW_TEXTS.map(" ".join), max_size=20))
def test_a_batchs_trees_have_a_range_for_each_split_token(texts):
    batch = parse_batch(texts, language_of("he"))
    for number, tree in enumerate(batch.trees()):
        roles = batch._roles[batch.starts[number] : batch.starts[number + 1]].tobytes()
        spans = [found.span() for found in SPLIT_TOKEN.finditer(roles)]
        expected = [(start + 1, end, "".join(tree.words[start:end])) for start, end in spans]
        assert [token[:3] for token in annotations_of(tree).notes.ranges] == expected
        assert tree.to_conllu() == parse_batch([texts[number]], language_of("he")).tree(0).to_conllu()


def test_an_unread_tree_outlives_its_batch_and_can_be_pickled():
    batch = parse_batch(["Anna sued the mice.", "It rained."], language_of("en"))
    tree, expected, reference = batch.tree(0), batch.tree(0).to_conllu(), weakref.ref(batch)
    del batch
    gc.collect()
    assert reference() is None
    assert pickle.loads(pickle.dumps(tree)).to_conllu() == expected
