"""Trains the model of phrase structure, over a dependency parser's own parses of the treebank's words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from ...trees.brackets import NO_TAG, WRAPPERS, Phrases
from ...trees.conllu import Notes, Sentence
from ..model import Parser
from ..phrases import PhraseModel
from ..stages import MAX_FINE_TAGS, MAX_LABELS, MAX_WRAPPINGS, Action, Bracketer, Learner
from ..tokens import Words
from .trainer import STAGES, Numbers, Trainer, in_bytes

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=|].*")
_MOST_TAGGER_EPOCHS = 5


class Beam(NamedTuple):
    size: int = 4
    lead: float = 3  # in margins: a state that is further behind the best is dropped


DEFAULT_BEAM = Beam()


def bare_label(label: str) -> str:
    """Drop function tags and indices: NP-SBJ-1 is NP."""
    return _FUNCTION_TAGS.sub("", label)


def kept_labels(trees: Sequence[Phrases]) -> list[str]:
    """Return the commonest labels. First is the commonest on top of a tree, which also joins sentences."""
    everywhere = Counter(bare_label(label) for tree in trees for label in tree.labels[len(tree.words) :])
    on_top = Counter(bare_label(tree.labels[-1]) for tree in trees if len(tree.labels) > len(tree.words))
    named = [label for label, _ in everywhere.most_common() if label not in WRAPPERS]
    if not named:
        raise ValueError("the bracketed trees have no labelled phrase")
    first = max(named, key=on_top.__getitem__)
    return [first, *(label for label in named if label != first)][:MAX_LABELS]


def actions_of(tree: Phrases, numbers: Mapping[str, int]) -> list[int]:
    """Return the actions that build a tree. A phrase whose label has no number leaves its children to its parent."""
    count, root = len(tree.words), len(tree.parents) - 1
    # Per node, the first and last word of each of its children; then of itself, or of them if it is left out.
    children: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    after_word: list[list[int]] = [[] for _ in range(count)]
    opened: dict[int, int] = {}  # by the last word of a phrase's first child
    wrappings: Counter[tuple[int, int]] = Counter()
    for node, parent in enumerate(tree.parents):
        parts = [(node, node)] if node < count else sorted(children[node])
        label = None if node < count else numbers.get(bare_label(tree.labels[node]))
        if label is None and node == root and (len(parts) > 1 or not any(after_word)):
            label = 0
        if label is not None and len(parts) > 1:
            opened[parts[0][1]] = Action.OPEN + 2 * label
            after_word[parts[-1][1]].append(Action.CLOSE)
            parts = [(parts[0][0], parts[-1][1])]
        elif label is not None and wrappings[parts[0]] < MAX_WRAPPINGS:
            wrappings[parts[0]] += 1
            after_word[parts[0][1]].append(Action.WRAP + 2 * label)
        children[parent] += parts
    return [action for at in range(count) for action in (*after_word[at], opened.get(at, Action.CONTINUE))]


def _numbered_tags(trees: Sequence[Phrases], universal: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], list[int]]:
    """Return each word's number for its tag in the treebank, and the UPOS tag that each number mostly goes with."""
    names = [bare_label(tag) for tree in trees for tag in tree.labels[: len(tree.words)]]
    # The rarest tags share the last number.
    numbers = {name: min(at, MAX_FINE_TAGS - 1) for at, (name, _) in enumerate(Counter(names).most_common())}
    tags = np.array([numbers[name] for name in names], dtype=np.uint8)
    return tags, [int(np.bincount(universal[tags == number]).argmax()) for number in range(tags.max() + 1)]


def _tagger(trainer: Trainer, trees: Sequence[Phrases], words: Words) -> tuple[storage.Arrays, NDArray[np.uint8]]:
    """Return a tagger of the treebank's own tags, and what it makes of each word before it has seen its sentence."""
    parsed = words.columns()
    tags, tag_of = _numbered_tags(trees, parsed.tags)
    weights, guessed = trainer.tagger(words, tags, tag_of, lambda: None, "phrase tagger")
    words.set_tags(parsed.tags, parsed.fine_tags)
    return {"tagger": weights, "tags": np.array(tag_of, dtype=np.uint8)}, guessed


def train_phrases(
    trees: Sequence[Phrases],
    parser: Parser,
    epochs: int,
    runs: int,
    seed: int,
    reads_words: bool = True,
    beam: Beam = DEFAULT_BEAM,
) -> PhraseModel:
    """Each tree is one sentence, short enough to be parsed whole. Without `reads_words` the model sees only
    tags, relations and punctuation.
    """
    labels = kept_labels(trees)
    numbers = {label: at for at, label in enumerate(labels)}
    sequences = [actions_of(tree, numbers) for tree in trees]
    actions = np.array([action for sequence in sequences for action in sequence], dtype=np.uint8)
    starts = np.cumsum([0, *map(len, sequences)], dtype=np.int32)
    sentences = [Sentence(tuple(tree.words), None, None, None, None, Notes()) for tree in trees]
    words = parser._tokenizer.take_words([tree.words for tree in trees])
    parser._annotate(words)

    arrays: storage.Arrays = {}
    tags = words.columns().fine_tags
    if reads_words and any(tag != NO_TAG for tree in trees for tag in tree.labels[: len(tree.words)]):
        tagger_epochs = min(epochs, _MOST_TAGGER_EPOCHS)
        arrays, tags = _tagger(Trainer(sentences, parser._tokenizer, tagger_epochs, 1, seed), trees, words)

    def learn(learner: Learner, order: Numbers, _: int) -> None:
        Bracketer(learner, len(labels), beam.size, math.inf, reads_words).learn(words, tags, order, actions, starts)

    stage = "phrases" if reads_words else "phrases without words"
    weights, scale = in_bytes(Trainer(sentences, parser._tokenizer, epochs, runs, seed).summed(stage, learn))
    return PhraseModel(
        {
            **arrays,
            "weights": weights,
            "labels": storage.pack_words(labels),
            "beam": np.array([beam.size], dtype=np.int32),
            "lead": np.array([round(beam.lead * STAGES[stage].margin * runs * scale)], dtype=np.int32),
            "reads_words": np.array([reads_words], dtype=np.uint8),
        }
    )
