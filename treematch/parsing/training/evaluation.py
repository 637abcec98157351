"""Scores parses of raw text against a treebank, as the CoNLL 2018 shared task did."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from cwembed.keys import normal_form

from ...languages import Language
from ...trees.conllu import Sentence
from ..batch import parse_batch
from ..labels import RELATIONS, UPOS
from ..model import Parser
from .treebank import glued_to_next

MEASURES = ("words", "UPOS", "lemmas", "UAS", "LAS")

Span = tuple[int, int]
# A word's span among the characters that are not spaces, its head's, and its tag, lemma and relation.
Row = tuple[Span, Span | None, str, str, str]


def raw_text(sentence: Sentence) -> str:
    spaced = zip(sentence.words, glued_to_next(sentence), strict=True)
    return "".join(word if glued else word + " " for word, glued in spaced).rstrip()


def _rows(words: Iterable[str], heads: Iterable[int], *columns: Iterable[str], start: int = 0) -> list[Row]:
    spans = []
    for word in words:
        spans.append((start, start := start + len("".join(normal_form(word).replace('"', "''").split()))))
    return [
        (span, spans[head - 1] if head else None, tag, normal_form(lemma), relation.partition(":")[0])
        for span, head, tag, lemma, relation in zip(spans, heads, *columns, strict=True)
    ]


def _gold_rows(sentences: Sequence[Sentence]) -> list[Row]:
    rows: list[Row] = []
    for words, heads, tags, relations, lemmas, _ in sentences:
        start = rows[-1][0][1] if rows else 0
        rows += _rows(words, heads or (), tags or (), lemmas or words, relations or (), start=start)
    return rows


def _parsed_rows(texts: list[str], parser: Language | Parser) -> Iterator[list[Row]]:
    batch = parse_batch(texts, parser)
    # In a parse, later sentences hang from the first. Here their roots count as roots.
    sentence = np.searchsorted(batch.sentence_starts, np.arange(len(batch.heads)), side="right")
    head_at = np.repeat(batch.starts[:-1], np.diff(batch.starts)) + batch.heads - 1
    heads = np.where(sentence[head_at] == sentence, batch.heads, 0)
    relations = np.where(heads, np.array(RELATIONS)[batch.relations], "root").tolist()
    for text, start, end in zip(texts, batch.starts, batch.starts[1:], strict=False):
        yield _rows(
            [text[first:last] for first, last in batch.offsets[start:end]],
            heads[start:end],
            [UPOS[tag] for tag in batch.tags[start:end]],
            [batch.keys[lemma] for lemma in batch.lemma_ids[start:end]],
            relations[start:end],
        )


def evaluate(passages: Sequence[Sequence[Sentence]], parser: Language | Parser) -> dict[str, float]:
    """Return each measure's F1 in percent. A passage's sentences are joined by spaces and parsed as one text.

    Words are aligned by their characters, so those of a multiword token must concatenate to it.
    """
    texts = [" ".join(map(raw_text, passage)) for passage in passages]
    right: Counter[str] = Counter()
    total = 0
    for passage, parsed in zip(passages, _parsed_rows(texts, parser), strict=True):
        gold = {row[0]: row for row in _gold_rows(passage)}
        total += len(gold) + len(parsed)
        for span, head, tag, lemma, relation in parsed:
            if wanted := gold.get(span):
                attached = head == wanted[1]
                checks = True, tag == wanted[2], lemma == wanted[3], attached, attached and relation == wanted[4]
                right.update(name for name, passed in zip(MEASURES, checks, strict=True) if passed)
    return {name: 200 * right[name] / total for name in MEASURES}
