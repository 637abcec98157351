"""Many parses as flat arrays, for kernels to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np
from numpy.typing import NDArray

from cwembed.keys import normal_form

from .._base.texts import check_length
from ..languages import Language
from ..trees.tree import Tree, annotations_of, assemble
from ._columns import tree_parts
from .model import Parser, as_parser, phrase_model
from .phrases import PhraseModel, phrase_trees
from .spacy_adapter import universal_columns
from .stages import Bracketed
from .tokens import Words


@dataclass(eq=False)  # a frozen one is slow to make
class ParsedBatch:
    """The words of text i are `starts[i]` to `starts[i + 1]`; the other arrays have an entry per word."""

    texts: Sequence[str]  # for words that came without a text, they are joined by spaces
    starts: NDArray[np.int32]
    sentence_starts: NDArray[np.int32]  # the same for the sentences of all texts
    offsets: NDArray[np.int32]  # start and end in the text
    heads: NDArray[np.int32]  # from 1 within the text; 0 for its one root
    tags: NDArray[np.uint8]  # into UPOS
    relations: NDArray[np.uint8]  # into RELATIONS
    shapes: NDArray[np.uint8]  # into SHAPES
    key_ids: NDArray[np.int32]  # into `keys`
    lemma_ids: NDArray[np.int32]
    keys: list[str]  # distinct normal forms
    _roles: NDArray[np.uint8]
    _has_text: Sequence[bool] | None  # if the caller split the words: whether each text is the caller's too
    _bracketed: Bracketed | None = None  # if phrase structure was asked for
    _phrase_labels: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.texts)

    def tree(self, text: int) -> Tree:
        """Return a text's Tree, with this batch's columns."""
        if not 0 <= text < len(self):
            raise IndexError(f"there is no text {text} in a batch of {len(self)}")
        return self._trees(text, text + 1)[0]

    def trees(self) -> list[Tree]:
        """Return `tree` of every text."""
        return self._trees(0, len(self))

    def _trees(self, first: int, end: int) -> list[Tree]:
        shapes, columns = tree_parts(self, first, end)
        if self._bracketed is not None:
            return phrase_trees(
                self._bracketed, self._phrase_labels, first, columns, np.diff(self.starts[first : end + 1])
            )
        return list(map(assemble, shapes, columns, columns))


def _number(keys: list[str], strings: Sequence[str]) -> list[int]:
    """Return each string's position in `keys`, to which the new ones are added."""
    positions = dict(zip(keys, range(len(keys)), strict=True))
    numbers = [positions.setdefault(string, len(positions)) for string in strings]
    keys[:] = positions
    return numbers


def _flatten(
    parser: Parser,
    words: Words,
    texts: Sequence[str],
    offsets: NDArray[np.int32],
    has_text: Sequence[bool] | None = None,
    phrases: PhraseModel | None = None,
) -> ParsedBatch:
    parser._annotate(words)
    starts = words.starts()
    keys, key_ids, lemma_ids, rare = parser._lemmatizer.lemmatize(words)
    if rare:  # accents, emoji and other scripts
        owners = np.searchsorted(starts, rare, side="right") - 1
        spelled = [texts[owner][start:end] for owner, (start, end) in zip(owners, offsets[rare], strict=True)]
        key_ids[rare] = _number(keys, [normal_form(word) for word in spelled])
        lemma_ids[rare] = np.where(lemma_ids[rare] < 0, key_ids[rare], lemma_ids[rare])
    columns = words.columns()
    return ParsedBatch(
        texts=texts,
        starts=starts,
        sentence_starts=words.sentences(),
        offsets=offsets,
        heads=words.heads(),
        tags=columns.tags,
        relations=columns.relations,
        shapes=columns.shapes,
        key_ids=key_ids,
        lemma_ids=lemma_ids,
        keys=keys,
        _roles=columns.roles,
        _has_text=has_text,
        _bracketed=None if phrases is None else phrases.parse(words),
        _phrase_labels=() if phrases is None else phrases.labels,
    )


def parse_batch(texts: Sequence[str], choice: Language | Parser, phrases: bool = False) -> ParsedBatch:
    """Parse texts with a language's bundled parser, or with a given one. A blank text has no words."""
    texts, parser = list(texts), as_parser(choice)
    check_length(max(map(len, texts), default=0))
    words = parser._split(texts)
    return _flatten(parser, words, texts, words.offsets(), None, phrase_model(choice) if phrases else None)


def sentence_spans(texts: Sequence[str], choice: Language | Parser) -> list[tuple[int, int, int]]:
    """Return the position of each sentence's text, and its start and end there, without parsing."""
    return as_parser(choice)._tokenizer.tokenize(texts).sentence_spans()


def _joined(words: Sequence[str]) -> tuple[str, Sequence[tuple[int, int]]]:
    ends = np.cumsum([len(word) + 1 for word in words]).tolist()
    return " ".join(words), [(end - 1 - len(word), end - 1) for word, end in zip(words, ends, strict=True)]


def _has_text(given: Sequence[str] | Tree) -> TypeGuard[Tree]:
    return isinstance(given, Tree) and annotations_of(given).text is not None


def _text_and_offsets(given: Sequence[str] | Tree) -> tuple[str, Sequence[tuple[int, int]]]:
    if _has_text(given):
        return annotations_of(given).text or "", given.offsets or ()
    return _joined(_words_of(given))


def _words_of(given: Sequence[str] | Tree) -> Sequence[str]:
    if not isinstance(given, Tree):
        return given
    if given.words is None:
        raise ValueError("the tree has no words")
    return given.words


def batch_from_words(
    lists: Sequence[Sequence[str] | Tree], choice: Language | Parser, phrases: bool = False
) -> ParsedBatch:
    """Parse lists of words, or the words of trees, one for one."""
    located = [_text_and_offsets(given) for given in lists]
    texts = [text for text, _ in located]
    check_length(max(map(len, texts), default=0))
    offsets = np.array([span for _, spans in located for span in spans], dtype=np.int32).reshape(-1, 2)
    parser = as_parser(choice)
    words = parser._tokenizer.take_words(map(_words_of, lists), find_sentences=True)
    has_text = [_has_text(given) for given in lists]
    return _flatten(parser, words, texts, offsets, has_text, phrase_model(choice) if phrases else None)


def batch_from_trees(trees: Sequence[Tree], choice: Language | Parser) -> ParsedBatch:
    """Flatten trees from any parser, in UD's terms. What they lack comes from ours, word for word."""
    batch = batch_from_words(list(trees), choice)
    places: list[int] = []
    lemmas: list[str] = []
    for tree, start, end in zip(trees, batch.starts.tolist(), batch.starts[1:].tolist(), strict=False):
        span = slice(start, end)
        ours = batch.tags[span].tolist(), batch.heads[span].tolist(), batch.relations[span].tolist()
        batch.tags[span], batch.heads[span], batch.relations[span] = universal_columns(tree, *ours)
        for at, lemma in enumerate(tree.lemmas or (), start):
            if lemma != "_":
                places.append(at)
                lemmas.append(normal_form(lemma))
    batch.lemma_ids[places] = _number(batch.keys, lemmas)
    return batch
