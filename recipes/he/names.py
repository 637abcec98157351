"""Names that begin like a prefix. The treebanks have too few to teach the segmenter to leave them whole."""

import random
from functools import cache

from cwembed import normal_form
from treematch.parsing.labels import TAG_IDS
from treematch.parsing.training.lexicon import Entry
from treematch.trees.conllu import Sentence

from ..common.written import glossary
from .paradigms import plain

_SURE = 3  # the highest confidence in an Entry
_SHORTEST_AFTER_PREFIX = 4  # a shorter name is too often the end of some other word
# Names that are as often a preposition and the first noun of a compound, so that only the context can tell.
_TWO_WAYS = ("לבני",)


@cache
def listed_names() -> list[str]:
    return [normal_form(name) for name in glossary("he", "glossary-names.txt")]


def with_listed_names(entries: dict[str, Entry]) -> dict[str, Entry]:
    """Make each name a whole proper noun, and let no prefix on it cut further into it."""
    mended = dict(entries)
    for name in (plain(name) for name in listed_names() if name not in _TWO_WAYS):
        entry = entries.get(name, Entry(frequency=1))
        mended[name] = entry._replace(split=1 + _SURE, tag=4 * (1 + TAG_IDS["PROPN"]) + _SURE)
        for prefix in "ובלמשכ" if len(name) >= _SHORTEST_AFTER_PREFIX else "":
            if prefix + name in entries and (entries[prefix + name].split - 1) // 16 > 1:
                mended[prefix + name] = entries[prefix + name]._replace(split=1 + 16 + _SURE - 1)
    return mended


def with_named_subject(clause: Sentence, chance: random.Random) -> Sentence:
    """Open a clause with a name in place of "he" or "she", as headlines do."""
    if clause.words[0] not in ("הוא", "היא") or (clause.notes.ranges[:1] and clause.notes.ranges[0].first == 1):
        return clause
    name = chance.choice(_TWO_WAYS if chance.random() < 0.3 else listed_names())
    return clause._replace(
        words=(name, *clause.words[1:]), lemmas=(name, *clause.lemmas[1:]), tags=("PROPN", *clause.tags[1:])
    )


def with_other_names(sentence: Sentence, chance: random.Random) -> Sentence:
    """Put listed names, or made-up ones that start like a prefix, where the sentence has names."""

    def other(at: int, word: str) -> str:
        name = chance.choice(_TWO_WAYS)
        if sentence.tags[at] == "PROPN" and len(word) > 3:
            made_up = chance.choice("בבהולמשכ") + chance.choice("ווירנלא") + word[1:]
            return chance.choices([chance.choice(listed_names()), made_up, name], [65, 20, 15])[0]
        opens_compound = "compound" in sentence.relations[at + 1 : at + 3] and sentence.tags[at] == "NOUN"
        return name[1:] if opens_compound and at and sentence.words[at - 1] == name[0] else word

    words = [other(at, word) for at, word in enumerate(sentence.words)]
    lemmas = [
        lemma if new == old else new for new, old, lemma in zip(words, sentence.words, sentence.lemmas, strict=True)
    ]
    return sentence._replace(words=tuple(words), lemmas=tuple(lemmas))
