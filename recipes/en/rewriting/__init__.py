"""Labelled English pairs, made by rule."""

import random
from collections.abc import Iterable
from pathlib import Path

from ...common.relations.synsets import Row
from ...common.rewriting.pairs import Pair, composed_pairs
from ...common.rewriting.rules import Kit, RewritingProfile, listed
from ...common.rewriting.thesaurus import Thesaurus
from ..word_lists import WORD_LISTS
from . import corpus, inflection, negation, phrases, structures, surface

PROFILE = RewritingProfile(
    rule_modules=(structures, phrases, negation, surface),
    spell=inflection.spell,
    inflect=inflection.inflect,
    agree=inflection.agree,
    number_value=inflection.NUMBER_VALUES.get,
    number_spellings=lambda value: [inflection.number_words(value)],
    negations=inflection.NEGATIONS,
    symmetric=listed(
        """meet, marry, resemble, equal, border, match, date, fight, adjoin, meet with, agree with, collide with,
        merge with, talk with, speak with, argue with, compete with, work with, live with, play with, dance with,
        differ from, different from, similar to, equal to, close to, adjacent to, identical to, related to,
        marry to, married to, next to, associate with, connect to, connect with, coincide with, near, beside, with"""
    ),
    circumstances=listed(
        """in, at, on, during, after, before, since, until, despite, near, throughout, because of, due to, within,
        yesterday, today, tomorrow, tonight, now, later, soon, sometimes, often, again, here,
        because, when, while, if, unless, although, though, as, once, whenever"""
    ),
    conjunctions=frozenset(["and", "or", "nor"]),
    movable_adverb_endings=("ly",),
    unmovable_adverbs=listed("only"),
    light_verbs=listed("get, make, keep, give"),
    irreplaceable_verbs=listed("have"),
)
PARTICLES = listed("up, down, out, off, away, back, in, on, over")


def made_pairs(
    data: Path, relations: Iterable[Row], count: int, seed: int = 0, most_synsets: int | None = None
) -> list[Pair]:
    chooser = random.Random(seed)
    sentences = corpus.sentences(data, chooser, most_synsets)
    words = (word for sentence in sentences for word in sentence.phrase())
    thesaurus = Thesaurus(relations, WORD_LISTS, words, particles=PARTICLES)
    return composed_pairs(Kit(PROFILE, sentences, thesaurus, chooser), count)
