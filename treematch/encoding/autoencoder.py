"""The recursive autoencoder: Pollack's (1990), as Stanovsky uses it, or Socher et al.'s (2011) unfolding one."""

import os
from collections.abc import Iterable
from numbers import Integral, Real
from typing import TYPE_CHECKING

import numpy as np

import cwembed
from cwembed import storage
from cwembed import vectors as vector_files
from cwembed.columns import only_column
from cwembed.vectors import Vectors

from .. import languages
from .._base.errors import attempt
from .._base.texts import checked_text, is_iterable
from ..languages import Language, as_language, choose_language, main_language
from ..parsing.texts import balanced_tree, has_no_parser, parse
from ..trees.tree import Tree

if TYPE_CHECKING:
    from ._layers import Layers

KIND = "recursive autoencoder"
VERSION = 2
MAX_TRAINING_WORDS = 2000
_MAX_DIM = 1024
_TREES_FOR_LANGUAGE = 1000


class RecursiveAutoencoder:
    """An encoder that learns to squeeze two children's vectors into one from which they can be decoded.

    `word_vectors` are `cwembed.Vectors` or their file; without them, the bundled ones of `lang` are used.
    With `unfolding`, each phrase is decoded all the way down to its words. After `fit`, `losses_` has each
    epoch's mean squared error per decoded vector, and `word_vectors_` the vectors that were used.
    """

    word_vectors_: Vectors
    losses_: list[float]

    def __init__(
        self,
        word_vectors: Vectors | storage.PathLike | None = None,
        *,
        unfolding: bool = False,
        epochs: int = 5,
        learning_rate: float = 0.002,
        lang: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.word_vectors = word_vectors
        self.unfolding = unfolding
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.lang = lang
        self.random_state = random_state
        self._layers: Layers | None = None
        self._check_settings()

    def _check_settings(self) -> None:
        as_language(self.lang)
        if not isinstance(self.word_vectors, Vectors | str | os.PathLike | None):
            kind = type(self.word_vectors).__name__
            raise ValueError(f"word_vectors must be cwembed.Vectors, their file or None, got {kind}")
        for name, value, least in ("epochs", self.epochs, 1), ("random_state", self.random_state, 0):
            if not isinstance(value, Integral) or value < least:
                raise ValueError(f"{name} must be a whole number of at least {least}, got {value!r}")
        if not isinstance(self.learning_rate, Real) or not 0 < self.learning_rate <= 1:
            raise ValueError(f"learning_rate must be above 0 and at most 1, got {self.learning_rate!r}")

    def _chosen_vectors(self, trees: list[Tree]) -> Vectors:
        if self.word_vectors is None:
            sample = trees[:: len(trees) // _TREES_FOR_LANGUAGE + 1]
            return languages.word_vectors(as_language(self.lang) or _language_of_most(sample))
        return self.word_vectors if isinstance(self.word_vectors, Vectors) else cwembed.load(self.word_vectors)

    def fit(self, trees: Iterable[Tree | str], *, progress: bool = False) -> "RecursiveAutoencoder":
        """Learn from trees or texts, by backpropagation through each tree. The word vectors stay fixed."""
        from tqdm import tqdm

        from ._layers import Adam, Layers, Treebank

        self._check_settings()
        usable = _training_trees(trees, self.lang, self.word_vectors is not None)
        word_vectors = self._chosen_vectors(usable)
        if word_vectors.dim > _MAX_DIM:
            raise ValueError(f"the word vectors have {word_vectors.dim:,} dimensions; the limit is {_MAX_DIM:,}")
        treebank = Treebank(usable, word_vectors)
        random = np.random.default_rng(self.random_state)
        layers = Layers(word_vectors.dim)
        layers.randomize(random)
        adam = Adam(layers.weights)
        losses, done, total = [], 0, self.epochs * treebank.merge_count
        with tqdm(total=total, unit=" nodes", unit_scale=True, disable=not progress) as bar:
            for _ in range(self.epochs):
                errors, decoded = 0.0, 0
                for words, children in treebank.batches(random):
                    gradient = layers.kernel.gradient(words, children, bool(self.unfolding))
                    rate = float(self.learning_rate) * (1 - done / total)
                    adam.step(gradient.weights / np.float32(gradient.decoded), rate)
                    errors, decoded, done = errors + gradient.error, decoded + gradient.decoded, done + len(children)
                    bar.update(len(children))
                losses.append(errors / decoded)
                bar.set_postfix(loss=f"{losses[-1]:.4f}")
        self.word_vectors_, self.losses_, self._layers = word_vectors, losses, layers
        return self

    def _fitted(self) -> "Layers":
        if self._layers is None:
            raise ValueError("the autoencoder is not fitted; call fit(trees) first")
        return self._layers

    def save(self, path: storage.PathLike) -> None:
        """Write the autoencoder together with its word vectors."""
        storage.write(path, KIND, VERSION, *to_arrays(self))

    @classmethod
    def load(cls, path: storage.PathLike) -> "RecursiveAutoencoder":
        saved = storage.read(path, {KIND: VERSION})
        with storage.blaming(path):
            return from_arrays(saved.arrays, saved.settings)

    def __repr__(self) -> str:
        state = "not fitted" if self._layers is None else f"{self._layers.dim} dimensions"
        return f"<RecursiveAutoencoder: {'unfolding' if self.unfolding else 'plain'}, {state}>"


def _language_of_most(trees: list[Tree]) -> Language:
    choices = [attempt(choose_language, [" ".join(tree.words or ())]) for tree in trees]
    refusals = [choice for choice in choices if isinstance(choice, ValueError)]
    if 2 * len(refusals) > len(trees):
        raise refusals[-1]
    votes = [choice for choice in choices if isinstance(choice, Language)]
    return main_language(sorted(votes, key=lambda language: not language.is_default))


def text_tree(text: str, lang: str | None, own_vectors: bool) -> Tree:
    """Make the tree that `best_match` would: a parse, or a balanced tree for a script with no parser."""
    if has_no_parser(text, as_language(lang), own_vectors):
        return balanced_tree(checked_text(text))
    return parse(text, lang)


def _training_trees(trees: Iterable[Tree | str], lang: str | None, own_vectors: bool) -> list[Tree]:
    trees = only_column(trees, "trees")
    if not is_iterable(trees):
        raise ValueError(f"fit needs an iterable of Trees or texts, got {type(trees).__name__}")
    usable = []
    for position, item in enumerate(trees):
        if not isinstance(item, Tree | str):
            raise ValueError(f"item {position} must be a Tree or a text, got {type(item).__name__}")
        try:
            tree = item if isinstance(item, Tree) else text_tree(item, lang, own_vectors)
        except ValueError as error:
            raise ValueError(f"text {position}: {error}") from None
        if tree.words is None:
            raise ValueError(f"tree {position} has no words")
        if tree.n_leaves > MAX_TRAINING_WORDS:
            raise ValueError(
                f"tree {position} has {tree.n_leaves:,} words; the limit for training is {MAX_TRAINING_WORDS:,}"
            )
        if tree.n_leaves > 1:
            usable.append(tree)
    if not usable:
        raise ValueError("there is no tree of two or more words to learn from")
    return usable


def to_arrays(autoencoder: RecursiveAutoencoder) -> tuple[storage.Arrays, storage.Settings]:
    """Flatten an autoencoder for a file of its own, or for a classifier's (see `storage.nested`)."""
    layers = autoencoder._fitted()
    arrays, lookup = vector_files.to_arrays(autoencoder.word_vectors_)
    options = {
        "unfolding": bool(autoencoder.unfolding),
        "epochs": int(autoencoder.epochs),
        "learning_rate": float(autoencoder.learning_rate),
        "lang": autoencoder.lang,
        "random_state": int(autoencoder.random_state),
    }
    settings = {"vectors": lookup, "options": options, "losses": autoencoder.losses_}
    return storage.nested("vectors", arrays) | layers.parts(), settings


def from_arrays(arrays: storage.Arrays, settings: storage.Settings) -> RecursiveAutoencoder:
    from ._layers import restored_layers

    word_vectors = vector_files.from_arrays(storage.unnested("vectors", arrays), settings["vectors"])
    layers = restored_layers(arrays)
    if layers.dim != word_vectors.dim:
        raise ValueError(f"the layers have {layers.dim} dimensions, and the word vectors {word_vectors.dim}")
    if (lang := settings["options"]["lang"]) is not None:
        languages.saved_language(lang)
    autoencoder = RecursiveAutoencoder(word_vectors, **settings["options"])
    autoencoder.word_vectors_, autoencoder.losses_ = word_vectors, list(settings["losses"])
    autoencoder._layers = layers
    return autoencoder
