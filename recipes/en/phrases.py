"""Rebuilds the English model of phrase structure, over the bundled dependency parser."""

import random
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from treematch.languages import language_of
from treematch.parsing.model import bundled_parser
from treematch.parsing.tokens import MAX_SENTENCE_WORDS
from treematch.parsing.training.phrases import bare_label, train_phrases
from treematch.trees import brackets
from treematch.trees.brackets import Phrases

from ..common import command
from ..common.sources import sample, tab_rows

ENGLISH = language_of("en")
# The Penn Treebank's first scheme, which GUM follows, has no phrases within a run of nouns and marks no repairs.
# The others are parts of CRAFT's articles.
_DROPPED_LABELS = {"NML", "EDITED", "CAPTION", "HEADING", "TITLE", "CIT"}
_MASC_PARTS = "test", "dev", "train", "test", "train"
_SHARE_WITH_WHOLE_COMPOUNDS = 0.5


class Sizes(NamedTuple):
    craft_trees: int = 1500  # more helped biomedical text alone
    epochs: int = 8
    runs: int = 4


FULL_SIZE = Sizes()


def _trees(texts: list[str]) -> list[Phrases]:
    return list(brackets.parse(enumerate(texts, 1)))


def _rows(data: Path, name: str) -> list[list[str]]:
    return tab_rows(data / f"en/constituency/{name}.tsv.xz")[1:]


def masc(data: Path, part: str) -> list[Phrases]:
    """Return the trees of "train", "dev" or "test". A checksum of its name puts a whole document in one."""
    rows = _rows(data, "masc")
    return _trees([tree for name, tree in rows if _MASC_PARTS[zlib.crc32(name.encode()) % len(_MASC_PARTS)] == part])


def gum(data: Path, part: str) -> list[Phrases]:
    return _trees([tree for _, split, tree in _rows(data, "gum") if split == part])


def _rebuilt(tree: Phrases, words: list[tuple[str, str] | None]) -> Phrases:
    """Return a tree with other words and tags, or None for none, and without the dropped labels."""
    count = len(tree.words)
    children: list[list[int]] = [[] for _ in tree.parents]
    first_word = list(range(len(tree.parents)))
    for node, parent in enumerate(tree.parents[:-1]):
        children[parent].append(node)
        first_word[parent] = min(first_word[parent], first_word[node])
    builder, end = brackets.Builder(), -1
    builder.open("")
    pending = [end, len(tree.parents) - 1]
    while pending:
        node = pending.pop()
        if node == end:
            builder.close()
        elif node >= count:
            if bare_label(tree.labels[node]) not in _DROPPED_LABELS:
                builder.open(tree.labels[node])
                pending.append(end)
            pending += sorted(children[node], key=first_word.__getitem__, reverse=True)
        elif word := words[node]:
            builder.word(*word)
    return builder.finish()


def in_one_scheme(tree: Phrases, whole_compounds: bool) -> Phrases:
    """Our tokeniser splits `long-term`, but a caller's words may not, so the model learns both."""
    words: list[tuple[str, str] | None] = list(zip(tree.words, tree.labels, strict=False))
    labels, parents = list(tree.labels), tree.parents
    start = 0
    for at in range(1, len(words) - 1):
        if not (whole_compounds and tree.labels[at] == "HYPH" and tree.labels[at - 1] != "HYPH"):
            continue
        start = at - 1 if words[at - 1] else start
        if parents[start] != parents[at] or parents[at] != parents[at + 1]:
            continue
        tag, parent = tree.labels[at + 1], parents[at]
        is_modifier = parent < len(parents) - 1 and bare_label(labels[parent]) in ("ADJP", "NML")
        if is_modifier and parents.count(parent) == at + 2 - start and bare_label(labels[parents[parent]]) == "NP":
            tag, labels[parent] = "JJ", "NML"  # one word before a noun is no phrase
        words[start : at + 2] = [("".join(tree.words[start : at + 2]), tag), *[None] * (at + 1 - start)]
    return _rebuilt(tree._replace(labels=labels), words)


def training_trees(data: Path, sizes: Sizes) -> Iterator[Phrases]:
    chance = random.Random(0)
    craft = _trees(sample(chance, [tree for _, tree in _rows(data, "craft")], sizes.craft_trees))
    for tree in (*masc(data, "train"), *gum(data, "train"), *craft):
        if len(tree.words) <= MAX_SENTENCE_WORDS:
            yield in_one_scheme(tree, chance.random() < _SHARE_WITH_WHOLE_COMPOUNDS)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE) -> None:
    path = command.output_path(output, ENGLISH.phrases_path)
    trees = list(training_trees(data, sizes))
    train_phrases(trees, bundled_parser(ENGLISH), sizes.epochs, sizes.runs, seed=0).save(path)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
