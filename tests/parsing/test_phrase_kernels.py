"""The phrase parser's kernel, its oracle and the binarisation, each against a plain twin."""

from types import SimpleNamespace

import numpy as np
import plain_phrases as plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_parser import word_of

from treematch import Tree
from treematch.languages import language_of
from treematch.parsing.stages import Bracketer, EasyFirst, Labeler, Learner, Lexicon, Weights
from treematch.parsing.tokens import Tokenizer
from treematch.parsing.training.lexicon import Entry, lexicon_arrays
from treematch.parsing.training.phrases import actions_of
from treematch.trees.binarize import binarize_phrases
from treematch.trees.tree import annotations_of

TOKENIZER = Tokenizer(language_of("en").conventions)
SEEDS = st.integers(0, 2**32)
NUMBERS = {"A": 0, "B": 1, "C": 2}
BRACKETS = st.recursive(
    st.just("(T w)"),
    lambda inner: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["A", "B-SBJ", "C", "RARE"]),
        st.lists(inner, min_size=1, max_size=5),
    ),
    max_leaves=9,
)


def random_table(random):
    return random.integers(-128, 128, 5000, dtype=np.int8)


def parsed(count, random):
    """Return random words with a random parse: as a batch, their treebank tags, and as the twin takes them."""
    texts = random.choice(["a", "ab", "bab", "0", ","], count).tolist()
    entries = {text: Entry(*random.integers(0, 9, 8).tolist()) for text in ("a", "bab")}
    batch = TOKENIZER.take_words([texts])
    tags = random.choice(np.array([0, 7, 12, 15], np.uint8), count)
    fine_tags, treebank_tags = random.integers(0, 40, (2, count), dtype=np.uint8)
    batch.set_tags(tags, fine_tags)
    lexicon = Lexicon(**lexicon_arrays(entries, TOKENIZER))
    batch.run([lexicon, EasyFirst(Weights(random_table(random))), Labeler(Weights(random_table(random)))])
    words = []
    for at, text in enumerate(texts):
        word, tag = word_of(text, entries), int(tags[at])
        words.append(
            SimpleNamespace(
                form=word.form, ending=word.ending, broad=word.entry.broad, narrow=word.entry.narrow, shape=word.shape,
                tag=tag, fine_tag=word.form if tag == plain.PUNCT else fine_tags[at], treebank_tag=treebank_tags[at],
                relation=int(batch.columns().relations[at]), head=int(batch.heads()[at]) - 1,
            )
        )  # fmt: skip
    return batch, treebank_tags, plain.Sentence(words)


def phrases_of(text):
    return annotations_of(Tree.from_brackets(text)).phrases


@settings(max_examples=60)
@given(st.integers(1, 9), st.sampled_from([1, 2, 31]), st.integers(1, 4), st.sampled_from([0, 400, 1e9]), SEEDS)
def test_parsing(count, labels, beam, lead, seed):
    random = np.random.default_rng(seed)
    (batch, tags, words), table, reads_words = parsed(count, random), random_table(random), bool(seed % 3)
    found = Bracketer(Weights(table), labels, beam, lead, reads_words).parse(batch, tags)
    assert plain.nested(found.parents, found.labels, count) == plain.parse(
        table, words, labels, beam, lead, reads_words
    )


@settings(max_examples=25)
@given(BRACKETS, st.integers(1, 3), SEEDS)
def test_learning(text, beam, seed):
    tree = phrases_of(text)
    batch, tags, words = parsed(len(tree.words), np.random.default_rng(seed))
    actions, learner = actions_of(tree, NUMBERS), Learner(50_000, 2, 0, 0)
    starts = np.array([0, len(actions)], np.int32)
    Bracketer(learner, 3, beam, np.inf, True).learn(batch, tags, [0, 0], np.array(actions, np.uint8), starts)
    weights, squares = np.zeros(50_000, np.float32), np.full(50_000, 8, np.float32)
    history = [weights.copy()]
    for _ in range(2):
        history += plain.learn(weights, squares, words, actions, 3, beam, 2)
    expected = np.mean(history, axis=0)
    assert np.abs(expected).max() > 0
    np.testing.assert_allclose(learner.averaged(), expected, atol=1e-4)


def kept(node, is_root=True):
    """Return what becomes of a node when rare labels, and wrappings beyond three, are left out."""
    if not isinstance(node, plain.Phrase):
        return (plain.Phrase(0, (node,)) if is_root else node,)
    children = tuple(one for child in node.children for one in kept(child, False))
    label = NUMBERS.get(node.label[0])
    if label is None and is_root and not (len(children) == 1 and isinstance(children[0], plain.Phrase)):
        label = 0
    if label is None or (len(children) == 1 and plain.wrappings(children[0]) == 3):
        return children
    return (plain.Phrase(label, children),)


@settings(max_examples=300)
@given(BRACKETS, st.integers(0, 4))
def test_the_actions_of_a_tree_build_it(text, wrappings):
    tree, state = phrases_of("(B " * wrappings + text + ")" * wrappings), plain.State()
    for action in actions_of(tree, NUMBERS):
        state = dict(plain.successors(state, len(tree.words), len(NUMBERS)))[action]
    assert state.ended
    assert (state.span,) == kept(plain.nested(tree.parents, tree.labels, len(tree.words)))


@given(BRACKETS)
def test_binarisation(text):
    old, count = phrases_of(text).parents, len(phrases_of(text).words)
    parents, new_nodes = binarize_phrases(old, count)
    assert plain.binarized(plain.nested(parents, parents, count)) == plain.binarized(plain.nested(old, old, count))
    before, after = Tree(old), Tree(parents)
    assert [after.leaves(node) for node in new_nodes] == [before.leaves(node) for node in range(len(old))]


@given(st.lists(st.integers(-2, 7), max_size=7), st.integers(-1, 7))
def test_any_parents_are_binarised_or_refused(old, count):
    phrases = range(count, len(old))
    is_tree = 0 < count <= len(old) and old[-1] == -1 and set(old[:-1]) == set(phrases)
    if is_tree and all(parent > node for node, parent in enumerate(old[:-1])):
        assert Tree(binarize_phrases(old, count)[0]).n_leaves == count
    else:
        with pytest.raises(ValueError, match="a tree"):
            binarize_phrases(old, count)


@given(st.lists(st.integers(0, 5), min_size=5, max_size=5), SEEDS)
def test_heads_with_cycles_and_crossings_still_give_a_tree(heads, seed):
    random = np.random.default_rng(seed)
    batch, tags, _ = parsed(5, random)
    batch.set_heads(np.array(heads, np.int32))
    found = Bracketer(Weights(random_table(random)), 3, 2, 100, True).parse(batch, tags)
    assert plain.leaves(plain.nested(found.parents, found.labels, 5)) == list(range(5))


def test_texts_without_words_have_no_nodes():
    bracketer = Bracketer(Learner(100, 1, 0, 0), 1, 1, 0, True)
    assert bracketer.parse(TOKENIZER.take_words([]), np.zeros(0, np.uint8)).starts.tolist() == [0]
    assert bracketer.parse(TOKENIZER.take_words([[], ["a"], []]), np.zeros(1, np.uint8)).starts.tolist() == [0, 0, 2, 2]


def test_the_kernel_refuses_what_would_take_it_out_of_bounds():
    batch, learner, tags = TOKENIZER.take_words([["a", "b"]]), Learner(100, 1, 0, 0), np.zeros(2, np.uint8)
    bracketer = Bracketer(learner, 1, 2, 1, True)

    def learn(actions, starts, sentence=0):
        bracketer.learn(batch, tags, [sentence], np.array(actions, np.uint8), np.array(starts, np.int32))

    learn([2, 1, 0], [0, 3])
    for call in (
        lambda: Bracketer(learner, 0, 1, 1, True),
        lambda: Bracketer(learner, 32, 1, 1, True),
        lambda: Bracketer(learner, 1, 0, 1, True),
        lambda: Bracketer(learner, 1, 33, 1, True),
        lambda: Bracketer(learner, 1, 1, np.nan, True),
        lambda: bracketer.parse(batch, tags[:1]),
        lambda: learn([2, 1, 0], [0, 3], sentence=1),
        lambda: learn([2, 1, 0], [0, 4]),
        lambda: learn([2, 1, 0], [-1, 3]),
        lambda: learn([2, 1, 0], [0]),
        lambda: learn([4, 1, 0], [0, 3]),
        lambda: learn([2, 2, 0], [0, 3]),
        lambda: learn([2, 1], [0, 2]),
    ):
        with pytest.raises(ValueError, match=r"\w"):
            call()
