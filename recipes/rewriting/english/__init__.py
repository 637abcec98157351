"""English sources, grammar and rules."""

from ..rules import Language, listed
from . import corpus, grammar, negation, phrases, structures, surface

ENGLISH = Language(
    code="en",
    sentences=corpus.sentences,
    rule_modules=(structures, phrases, negation, surface),
    spell=grammar.spell,
    inflect=grammar.inflect,
    agree=grammar.agree,
    number_value=grammar.NUMBER_VALUES.get,
    number_spellings=lambda value: [grammar.number_words(value)],
    negations=grammar.NEGATIONS,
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
)
