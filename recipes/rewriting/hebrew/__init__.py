"""Hebrew sources, grammar and rules."""

from ..rules import Language, listed
from . import corpus, grammar, negation, structures, surface

HEBREW = Language(
    code="he",
    sentences=corpus.sentences,
    rule_modules=(structures, negation, surface),
    spell=grammar.spell,
    inflect=grammar.inflect,
    agree=grammar.agree,
    number_value=grammar.NUMBER_VALUES.get,
    number_spellings=grammar.number_spellings,
    negations=grammar.NEGATIONS,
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
