"""Labelled Hebrew pairs, made by rule."""

import random
from collections.abc import Iterable
from pathlib import Path

from ...common.relations.synsets import Row
from ...common.rewriting.pairs import Pair, composed_pairs
from ...common.rewriting.rules import Kit, RewritingProfile, listed
from ...common.rewriting.thesaurus import Thesaurus
from ..word_lists import WORD_LISTS
from . import corpus, inflection, negation, structures, surface

PROFILE = RewritingProfile(
    rule_modules=(structures, negation, surface),
    spell=inflection.spell,
    inflect=inflection.inflect,
    agree=inflection.agree,
    number_value=inflection.NUMBER_VALUES.get,
    number_spellings=inflection.number_spellings,
    negations=inflection.NEGATIONS,
    symmetric=listed(
        """פגש, נפגש עם, נועד עם, שוחח עם, דיבר עם, התחתן עם, רב עם, התווכח עם, התנגש עם, התמזג עם, שיחק עם, רקד עם,
        עבד עם, גר עם, הסכים עם, דומה ל, שווה ל, זהה ל, קרוב ל, סמוך ל, נשוי ל, קשור ל, שונה מ, רחוק מ, ליד, מול, עם"""
    ),
    circumstances=listed(
        """ב, אחרי, לאחר, לפני, במהלך, בגלל, בשל, עקב, בעקבות, למרות, מאז, ליד, במשך, אתמול, היום, מחר, אמש, עכשיו,
        כעת, שוב, לפעמים, כאן, פה, כש, כאשר, אם, כדי, אחרי ש, לאחר ש, לפני ש, למרות ש"""
    ),
    conjunctions=frozenset(["ו", "או"]),
)
DOUBT = 0.15  # the unlisted relations rest on little


def made_pairs(data: Path, relations: Iterable[Row], count: int, seed: int = 0) -> list[Pair]:
    chooser = random.Random(seed)
    sentences = corpus.sentences(data, chooser)
    # Counting only uninflected words keeps out the lemmatiser's inventions.
    words = (word for sentence in sentences for word in sentence.phrase() if word.form == word.lemma)
    thesaurus = Thesaurus(relations, WORD_LISTS, words, doubt=DOUBT)
    return composed_pairs(Kit(PROFILE, sentences, thesaurus, chooser), count)
