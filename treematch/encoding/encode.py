"""Putting vectors on a tree's nodes."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import cwembed
from cwembed.arrays import as_floats
from cwembed.storage import PathLike, saved_kind
from cwembed.vectors import Vectors

from ..languages import as_language, choose_language, word_vectors
from ..trees.tree import Tree, packed, real_rows, with_vectors
from .autoencoder import KIND as AUTOENCODER_KIND
from .autoencoder import RecursiveAutoencoder
from .weighted import weighted_sums, within_float32, word_sums, word_weights

Encoder = Vectors | RecursiveAutoencoder


def load_encoder(path: PathLike) -> Encoder:
    """Read a saved autoencoder, or any file of word vectors."""
    return RecursiveAutoencoder.load(path) if saved_kind(path) == AUTOENCODER_KIND else cwembed.load(path)


def as_encoder(encoder: Encoder | PathLike) -> Encoder:
    if not isinstance(encoder, Encoder):
        if isinstance(encoder, str | os.PathLike):
            return load_encoder(encoder)
        hint = "; pass its .vectors" if isinstance(encoder, cwembed.Model) else ""
        raise ValueError(
            "encoder must be cwembed.Vectors, a RecursiveAutoencoder or the file of either, "
            f"got {type(encoder).__name__}{hint}"
        )
    if isinstance(encoder, RecursiveAutoencoder):
        encoder._fitted()
    return encoder


def _checked_weights(weights: ArrayLike, leaves: int) -> NDArray[Any]:
    checked = as_floats("weights", weights, np.float64)
    if checked.shape != (leaves,):
        raise ValueError(f"weights must have one number for each of {leaves} leaves, got {checked.shape}")
    if not (np.isfinite(checked) & (checked >= 0)).all():
        raise ValueError("weights must be finite and not negative")
    return checked


def _autoencoded(tree: Tree, encoder: RecursiveAutoencoder, leaf_vectors: ArrayLike | None) -> Tree:
    if leaf_vectors is None:
        leaves = encoder.word_vectors_.lookup(tree.words or ())
    else:
        given = real_rows(leaf_vectors, tree.n_leaves, "leaf_vectors", "leaf")
        leaves = within_float32(given).astype(np.float32)
    return with_vectors(tree, encoder._fitted().kernel.encode(packed(tree), leaves))


def encode(
    tree: Tree,
    encoder: Encoder | PathLike | None = None,
    lang: str | None = None,
    *,
    leaf_vectors: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Tree:
    """Return `tree` with a new vector on every node.

    Word vectors (without an `encoder`, the bundled ones of `lang`) are composed by a weighted sum, and a
    RecursiveAutoencoder composes its own. `leaf_vectors` replace the lookup of words, and `weights` the
    sum's weights, which come from their frequencies; each has an entry per leaf.
    """
    if not isinstance(tree, Tree):
        raise ValueError(f"encode needs a Tree, got {type(tree).__name__}; parse a text first")
    language = as_language(lang)
    words = tree.words
    if words is None and leaf_vectors is None:
        raise ValueError("the tree has no words to look up; give it words, or pass leaf_vectors")
    if encoder is not None:
        chosen = as_encoder(encoder)
        if isinstance(chosen, RecursiveAutoencoder):
            if weights is not None:
                raise ValueError("weights belong to the weighted sum; an autoencoder takes none")
            return _autoencoded(tree, chosen, leaf_vectors)
        lookup = chosen
    elif words is not None and (leaf_vectors is None or weights is None):
        lookup = word_vectors(language or choose_language([" ".join(words)]))

    if leaf_vectors is None and weights is None:
        return with_vectors(tree, word_sums(tree, lookup, words or ()))
    if leaf_vectors is None:
        leaves = lookup.lookup(words or ())
    else:
        leaves = real_rows(leaf_vectors, tree.n_leaves, "leaf_vectors", "leaf")
    if weights is not None:
        shares = _checked_weights(weights, tree.n_leaves)
    else:
        shares = np.ones(tree.n_leaves) if words is None else word_weights(lookup, words)
    return with_vectors(tree, weighted_sums(tree, leaves, shares))
