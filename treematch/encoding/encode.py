"""Putting vectors on a tree's nodes."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import cwembed
from cwembed.storage import PathLike
from cwembed.vectors import Vectors

from .. import models
from ..models.language import check_language, choose_language
from ..trees.tree import Tree, real_rows, with_vectors
from .weighted import weighted_sums, word_weights

Encoder = Vectors


def load_encoder(path: PathLike) -> Encoder:
    """Read a file of word vectors."""
    return cwembed.load(path)


def as_encoder(encoder: Encoder | PathLike) -> Encoder:
    if isinstance(encoder, str | os.PathLike):
        return load_encoder(encoder)
    if not isinstance(encoder, Encoder):
        raise ValueError(f"encoder must be cwembed.Vectors or their file, got {type(encoder).__name__}")
    return encoder


def _checked_weights(weights: ArrayLike, leaves: int) -> NDArray[Any]:
    checked = np.asarray(weights, dtype=np.float64)
    if checked.shape != (leaves,):
        raise ValueError(f"weights must have one number for each of {leaves} leaves, got {checked.shape}")
    if not (np.isfinite(checked) & (checked >= 0)).all():
        raise ValueError("weights must be finite and not negative")
    return checked


def encode(
    tree: Tree,
    encoder: Encoder | PathLike | None = None,
    lang: str | None = None,
    *,
    leaf_vectors: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Tree:
    """Return `tree` with a new vector on every node.

    Without an `encoder`, the bundled word vectors of `lang` are used. `leaf_vectors` replace the lookup of
    words, and `weights` the weights that come from their frequencies; each has an entry per leaf.
    """
    if not isinstance(tree, Tree):
        raise ValueError(f"encode needs a Tree, got {type(tree).__name__}; parse a text first")
    check_language(lang)
    words = tree.words
    if words is None and leaf_vectors is None:
        raise ValueError("the tree has no words to look up; give it words, or pass leaf_vectors")
    if encoder is not None:
        lookup = as_encoder(encoder)
    elif words is not None and (leaf_vectors is None or weights is None):
        lookup = models.word_vectors(lang or choose_language([" ".join(words)]))

    if leaf_vectors is None:
        leaves = lookup.lookup(words or ())
    else:
        leaves = real_rows(leaf_vectors, tree.n_leaves, "leaf_vectors", "leaf")
    if weights is not None:
        shares = _checked_weights(weights, tree.n_leaves)
    else:
        shares = np.ones(tree.n_leaves) if words is None else word_weights(lookup, words)
    return with_vectors(tree, weighted_sums(tree, leaves, shares))
