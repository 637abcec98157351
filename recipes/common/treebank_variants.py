"""Copies of treebank sentences as people also write them, which the treebanks themselves lack."""

import random
from collections.abc import Collection, Iterator, Sequence

from treematch.trees.conllu import Notes, Range, Sentence

_SMALL_IN_TITLES = {"ADP", "CCONJ", "DET", "PART"}


def part(sentence: Sentence, kept: Collection[int]) -> Sentence:
    """Keep the words at some positions. One whose head is not kept becomes the root."""
    order = sorted(kept)
    number = {old + 1: new for new, old in enumerate(order, 1)}

    def cut(column: Sequence | None) -> tuple | None:
        return column and tuple(column[at] for at in order)

    heads = tuple(number.get(head, 0) for head in cut(sentence.heads))
    relations = tuple(name if head else "root" for head, name in zip(heads, cut(sentence.relations), strict=True))
    ranges = []
    for token in sentence.notes.ranges:
        pieces = [number[word] for word in range(token.first, token.last + 1) if word in number]
        if len(pieces) > 1:
            ranges.append(Range(pieces[0], pieces[-1], token.form, token.misc))
    notes = sentence.notes._replace(
        ranges=tuple(ranges), xpos=None, feats=cut(sentence.notes.feats), misc=cut(sentence.notes.misc)
    )
    return Sentence(cut(sentence.words), heads, cut(sentence.tags), relations, cut(sentence.lemmas), notes)


def _descendants(sentence: Sentence, root: int, pruned: Collection[int] = ()) -> set[int]:
    found, pending = set(), [root]
    while pending:
        word = pending.pop()
        found.add(word)
        pending += [at for at, head in enumerate(sentence.heads) if head == word + 1 and at not in pruned]
    return found


def function_word(word: str, tag: str, glued: bool = False) -> Sentence:
    return Sentence((word,), (0,), (tag,), ("root",), (word,), Notes(misc=("SpaceAfter=No" if glued else "_",)))


def grafted(sentence: Sentence, at: int, piece: Sentence, head: int, relation: str) -> Sentence:
    """Insert `piece` before position `at`, and hang its root from the word that was at position `head`."""
    size = len(piece.words)

    def moved(number: int) -> int:
        return number + size if number > at else number

    def spliced(outer: Sequence | None, inner: Sequence | None) -> tuple:
        outer = outer or "_" * len(sentence.words)
        return (*outer[:at], *(inner or "_" * size), *outer[at:])

    heads = [number + at if number else moved(head + 1) for number in piece.heads]
    relations = [name if number else relation for number, name in zip(piece.heads, piece.relations, strict=True)]
    ranges = [token._replace(first=moved(token.first), last=moved(token.last)) for token in sentence.notes.ranges]
    ranges += [token._replace(first=token.first + at, last=token.last + at) for token in piece.notes.ranges]
    return Sentence(
        spliced(sentence.words, piece.words),
        spliced([*map(moved, sentence.heads)], heads),
        spliced(sentence.tags, piece.tags),
        spliced(sentence.relations, relations),
        spliced(sentence.lemmas, piece.lemmas),
        Notes(
            ranges=tuple(sorted(ranges)),
            feats=spliced(sentence.notes.feats, piece.notes.feats),
            misc=spliced(sentence.notes.misc, piece.notes.misc),
        ),
    )


def feats_of(sentence: Sentence) -> list[str]:
    return list(sentence.notes.feats or "_" * len(sentence.words))


def root_of(sentence: Sentence) -> int:
    return sentence.heads.index(0)


def noun_phrases(sentence: Sentence) -> Iterator[Sentence]:
    """Yield the short subjects and objects that are nouns or names."""
    markers = {at for at, name in enumerate(sentence.relations) if name == "case"}
    for at, (tag, name) in enumerate(zip(sentence.tags, sentence.relations, strict=True)):
        if tag in ("NOUN", "PROPN") and name in ("nsubj", "nsubj:pass", "obj"):
            kept = _descendants(sentence, at, {word for word in markers if sentence.heads[word] == at + 1})
            if len(kept) <= 4 and all(sentence.tags[word] != "PUNCT" for word in kept):
                yield part(sentence, kept)


def capitalized(sentence: Sentence) -> Sentence:
    return sentence._replace(words=(sentence.words[0][:1].upper() + sentence.words[0][1:], *sentence.words[1:]))


def without_final_mark(sentence: Sentence) -> Sentence:
    last = len(sentence.words) - 1
    if last and sentence.words[last] in (".", "?", "!") and last + 1 not in sentence.heads:
        return part(sentence, range(last))
    return sentence


def short_clauses(sentence: Sentence, chance: random.Random) -> Iterator[Sentence]:
    """Yield each clause that has a subject as a sentence of its own, less its subclauses and some modifiers."""
    relations = [name.partition(":")[0] for name in sentence.relations]
    for verb in sorted({head - 1 for head, name in zip(sentence.heads, relations, strict=True) if name == "nsubj"}):
        if sentence.relations[verb].endswith("relcl"):
            continue
        pruned = set()
        for at, (head, name) in enumerate(zip(sentence.heads, relations, strict=True)):
            of_clause = head == verb + 1 and name in ("mark", "cc", "conj", "ccomp", "case")
            aside = name in ("advcl", "acl", "parataxis", "appos", "discourse", "vocative", "list", "dislocated")
            mark = name == "punct" and (sentence.words[at] != "-" or head == verb + 1)
            if of_clause or aside or mark or (name in ("obl", "nmod") and chance.random() < 0.3):
                pruned.add(at)
        kept = _descendants(sentence, verb, pruned)
        has_quote = any(relations[at] == "ccomp" and sentence.heads[at] == verb + 1 for at in pruned)
        if 3 <= len(kept) < len(sentence.words) - 1 and not has_quote:
            yield capitalized(part(sentence, kept))


def lower_cased(sentence: Sentence) -> Sentence:
    return sentence._replace(words=tuple(word.lower() for word in sentence.words))


def upper_cased(sentence: Sentence) -> Sentence:
    return sentence._replace(words=tuple(word.upper() for word in sentence.words))


def title_cased(sentence: Sentence) -> Sentence:
    words = [
        word if at and tag in _SMALL_IN_TITLES else word[:1].upper() + word[1:]
        for at, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True))
    ]
    return sentence._replace(words=tuple(words))


def with_mark(sentence: Sentence, mark: str, at_end: bool, tag: str = "PUNCT", relation: str = "punct") -> Sentence:
    at = len(sentence.words) if at_end else 0
    return grafted(sentence, at, function_word(mark, tag), root_of(sentence), relation)


def quoted(sentence: Sentence) -> Sentence:
    return with_mark(with_mark(sentence, '"', False), '"', True)


def joined(first: Sentence, second: Sentence, relation: str) -> Sentence:
    return grafted(first, len(first.words), second, root_of(first), relation)
