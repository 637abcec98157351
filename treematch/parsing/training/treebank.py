"""What each stage is to learn from annotated sentences."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cwembed.keys import normal_form
from cwembed.storage import PathLike

from ..._base.files import display_name
from ...languages import Conventions
from ...trees import Tree, adapters, read_trees
from ...trees.brackets import Phrases
from ...trees.conllu import Sentence
from ...trees.tree import annotations_of
from ..labels import TAG_IDS
from ..stages import MAX_FINE_TAGS
from ..tokens import Role

Treebank = PathLike | Iterable[PathLike | Tree]

# The morphology that a fine tag keeps, as starts of FEATS entries.
_KEPT_FEATURES = {
    "VERB": ("VerbForm", "Tense", "Voice=Pass", "Mood=Imp"),
    "AUX": ("VerbForm",),
    "NOUN": ("Number=Plur", "Gender=Fem", "Definite=Cons"),
    "ADJ": ("Number=Plur", "Gender=Fem", "Degree=Cmp", "Degree=Sup"),
    "PRON": ("Poss", "PronType=Rel", "PronType=Int", "PronType=Dem", "Case=Nom"),
    "ADV": ("PronType=Int", "Polarity=Neg"),
    "ADP": ("Case=Acc", "Case=Gen"),
    "PART": ("Polarity=Neg",),
    "DET": ("PronType=Art",),
}
_RAREST_FINE_TAG = 20


def _placed_trees(treebank: Treebank) -> Iterator[tuple[Tree, str]]:
    for at, item in enumerate([treebank] if isinstance(treebank, str | os.PathLike) else treebank):
        if isinstance(item, Tree):
            yield item, f"tree {at}"
        elif adapters.is_nltk(item):
            yield Tree.from_nltk(item), f"tree {at}"
        elif isinstance(item, str | os.PathLike):
            name = display_name(item)
            yield from ((tree, f"{name}, sentence {k}") for k, tree in enumerate(read_trees(item), 1))
        else:
            raise ValueError(
                f"a treebank holds Trees, or paths of CoNLL-U or of brackets; item {at} is {type(item).__name__}"
            )


def read_treebank(treebank: Treebank) -> tuple[list[Sentence], list[Phrases]]:
    """Read trees and files as dependency parses and as phrases, and check that each has what training needs."""
    sentences, bracketed = [], []
    for tree, where in _placed_trees(treebank):
        if (phrases := annotations_of(tree).phrases) is not None:
            bracketed.append(phrases)
        if phrases is None or tree.heads is not None:
            sentences.append(_checked(tree, where))
    if not sentences and not bracketed:
        raise ValueError("the treebank has no sentences")
    return sentences, bracketed


def annotated_sentences(treebank: Treebank) -> list[Sentence]:
    return read_treebank(treebank)[0]


def _checked(tree: Tree, where: str) -> Sentence:
    if not (tree.words and tree.heads and tree.tags and tree.relations):
        raise ValueError(f"{where}: words, UPOS tags, heads and relations are all needed")
    if unknown := set(tree.tags) - TAG_IDS.keys():
        raise ValueError(f"{where}: {min(unknown)!r} is not a UPOS tag")
    return Sentence(tree.words, tree.heads, tree.tags, tree.relations, tree.lemmas, annotations_of(tree).notes)


def fine_tags(sentences: Sequence[Sentence]) -> tuple[list[int], list[int]]:
    """Return each word's fine tag, and each fine tag's UPOS tag. Rare ones join their commonest kin."""
    named = [
        (tag, *(feature for feature in feats.split("|") if feature.startswith(_KEPT_FEATURES.get(tag, ()))))
        for sentence in sentences
        for tag, feats in zip(sentence.tags or (), sentence.notes.feats or "_" * len(sentence.words), strict=True)
    ]
    counts = Counter(named).most_common()
    commonest = {name[0]: name for name, _ in reversed(counts)}
    kept = [*commonest.values()]
    kept += [name for name, count in counts if count >= _RAREST_FINE_TAG and name not in kept]
    numbers = {name: at for at, name in enumerate(kept[:MAX_FINE_TAGS])}
    return (
        [numbers.get(name, numbers[commonest[name[0]]]) for name in named],
        [TAG_IDS[name[0]] for name in numbers],
    )


def tokens(sentence: Sentence, conventions: Conventions) -> Iterator[list[str]]:
    """Yield the pieces of each token that the segmenter would see; only those in its letters have several."""
    words = [normal_form(word) for word in sentence.words]
    ends = {token.first - 1: token.last for token in sentence.notes.ranges}
    at = 0
    while at < len(words):
        pieces = words[at : ends.get(at, at + 1)]
        if not all(piece and piece[0] in conventions.segmented_letters for piece in pieces):
            pieces = pieces[:1]
        yield pieces
        at += len(pieces)


def prefix_count(pieces: Sequence[str], conventions: Conventions) -> int:
    counts = (count for count in range(1, len(pieces)) if "|".join(pieces[:count]) in conventions.prefixes)
    return max(counts, default=0)


def roles(sentence: Sentence, conventions: Conventions) -> list[int]:
    """Return the role that the tokeniser or the segmenter would give each word."""
    found: list[int] = []
    for pieces in tokens(sentence, conventions):
        prefixes = prefix_count(pieces, conventions)
        suffixes = len(pieces) - prefixes - 1
        stem = Role.STEM_BEFORE_SUFFIX if suffixes else Role.STEM if prefixes else Role.WHOLE
        found += [Role.PREFIX] * prefixes + [stem] + [Role.SUFFIX] * suffixes
    glued = glued_to_next(sentence)
    for at in range(1, len(found)):
        if glued[at - 1] and glued[at] and normal_form(sentence.words[at]) == "-":
            found[at] = Role.HYPHEN
    return found


def glued_to_next(sentence: Sentence) -> list[bool]:
    glued = ["SpaceAfter=No" in misc for misc in sentence.notes.misc or "_" * len(sentence.words)]
    for token in sentence.notes.ranges:
        glued[token.first - 1 : token.last] = [True] * (token.last - token.first) + ["SpaceAfter=No" in token.misc]
    return glued
