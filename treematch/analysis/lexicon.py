"""What vectors do not know about words: closed classes, numerals, synonyms and antonyms."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cwembed import storage

from ..languages import Language
from ._lexicon import Entries, Relation, WordClass

STRENGTHS = 32  # as in _lexicon.pxd
_TYPES = {
    "classes": np.uint8,
    "values": np.float64,
    "groups": np.int32,
    "starts": np.int32,
    "others": np.int32,
    "codes": np.uint8,
}


class Lexicon:
    """Entries are normal forms, or several joined by spaces."""

    def __init__(self, arrays: storage.Arrays) -> None:
        words = storage.unpack_words(arrays["words"])
        columns = {name: np.ascontiguousarray(arrays[name], dtype=kind) for name, kind in _TYPES.items()}
        classes, values, groups, starts, others, codes = columns.values()
        if not (
            classes.shape == values.shape == groups.shape == starts[1:].shape == (len(words),)
            and starts[0] == 0
            and (np.diff(starts) >= 0).all()
            and others.shape == codes.shape == (starts[-1],)
            and all(((ids >= 0) & (ids < len(words))).all() for ids in (groups, others))
            and codes.max(initial=0) < len(Relation) * STRENGTHS
        ):
            raise ValueError("the lexicon's tables do not fit together")
        self.arrays = arrays
        self.entries = Entries(words, *columns.values())

    @classmethod
    def for_language(cls, language: Language, links: Iterable[tuple[str, str, Relation, float]] = ()) -> "Lexicon":
        """Start from the language's closed classes."""
        closed = language.closed_classes()
        if unknown := set(closed.classes.values()) - WordClass.__members__.keys():
            raise ValueError(f"the closed classes of {language.name} have the unknown class {min(unknown)!r}")
        classes = {word: WordClass[name] for word, name in closed.classes.items()}
        return cls.build(classes, closed.values, closed.groups, links)

    @classmethod
    def build(
        cls,
        classes: Mapping[str, WordClass],
        values: Mapping[str, float],
        groups: Iterable[Sequence[str]],
        links: Iterable[tuple[str, str, Relation, float]],
    ) -> "Lexicon":
        """`groups` list words that mean the same, and `links` give two words a relation and a strength."""
        leader = {word: group[0] for group in groups for word in group}
        rows = sorted((sorted((one, other)), (relation, strength)) for one, other, relation, strength in links)
        words = sorted({*classes, *values, *leader, *(word for pair, _ in rows for word in pair)})
        ids = {word: entry for entry, word in enumerate(words)}
        columns = {
            "classes": [classes.get(word, WordClass.OPEN) for word in words],
            "values": [values.get(word, 0) for word in words],
            "groups": [ids[leader.get(word, word)] for word in words],
            "starts": np.searchsorted([ids[one] for (one, _), _ in rows], range(len(words) + 1)),
            "others": [ids[other] for (_, other), _ in rows],
            "codes": [relation * STRENGTHS + round(strength * (STRENGTHS - 1)) for _, (relation, strength) in rows],
        }
        arrays = {name: np.array(column, dtype=_TYPES[name]) for name, column in columns.items()}
        return cls({"words": storage.pack_words(words), **arrays})
