"""Texts to lines of output: words with spaces between them, or CoNLL-U."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from .._base.texts import check_length
from ..languages import Language, likeliest_language
from ..trees import Tree, conllu
from ..trees.tree import annotations_of
from .model import Parser, as_parser


def spaced_words(chosen: Language | Parser | None, texts: Sequence[str]) -> list[str | ValueError]:
    """Return each text's words, joined by spaces. Any script will do."""
    lines: list[str | ValueError] = list(texts)
    groups: defaultdict[Language | Parser, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        try:
            check_length(len(text))
            groups[chosen or likeliest_language([text])].append(at)
        except ValueError as error:
            lines[at] = error
    for choice, places in groups.items():
        words = as_parser(choice)._split([texts[at] for at in places])
        starts, offsets = words.starts().tolist(), words.offsets().tolist()
        for at, first, last in zip(places, starts, starts[1:], strict=False):
            lines[at] = " ".join([texts[at][start:end] for start, end in offsets[first:last]])
    return lines


def conllu_sentence(tree: Tree, identifier: int) -> str:
    """Return a parsed text as the UD validator wants it: in NFC, with its text and its spacing."""
    words, offsets, source = tree.words or (), tree.offsets or (), annotations_of(tree).text or ""
    gaps = (source[end:start] for (_, end), (start, _) in pairwise(offsets))
    spaced = [*(any(char.isspace() or char < " " for char in gap) for gap in gaps), True]
    text = "".join(f"{word} " if space else word for word, space in zip(words, spaced, strict=True))
    misc = [conllu.EMPTY if space else "SpaceAfter=No" for space in spaced]
    ranges = tuple(token._replace(misc=misc[token.last - 1]) for token in annotations_of(tree).notes.ranges)
    for token in ranges:
        misc[token.first - 1 : token.last] = conllu.EMPTY * (token.last - token.first + 1)
    notes = conllu.Notes((f"# sent_id = {identifier}", f"# text = {text.rstrip()}"), ranges, misc=tuple(misc))
    lemmas = tuple(lemma.strip() for lemma in tree.lemmas or ())
    sentence = conllu.Sentence(words, tree.heads, tree.tags, tree.relations, lemmas, notes)
    return unicodedata.normalize("NFC", conllu.write(sentence))
