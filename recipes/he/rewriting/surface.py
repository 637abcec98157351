"""Hebrew rules that need only the text: abbreviations, spellings, labels and amounts."""

import re

from ...common.rewriting.rules import DIFFERENT, PARAPHRASE, Kit, phrase_rule, substitution_rule, text_rule
from ..abbreviations import ABBREVIATIONS
from ..forms import commonness
from ..word_lists import WORD_LISTS

_LISTS = WORD_LISTS.sections("synonyms")
_PREFIXES = "[וש]?[בלמה]?"
LABELS = ("דיווח", "דיווח", "דיווחים", "פרסום ראשון", "צפו", "תיעוד", "רשמית", "סופית", "דרמה", "חשיפה", "עדכון")

function_word = phrase_rule("function", 5, _LISTS["FUNCTION"])
abbreviation = phrase_rule("abbreviation", 6, [*map(list, ABBREVIATIONS.items()), *_LISTS["ABBREVIATION"]], _PREFIXES)
listed_spelling = phrase_rule("spelling", 1.5, _LISTS["SPELLING"], _PREFIXES)
amount = substitution_rule(
    PARAPHRASE,
    "numeral",
    1.5,
    [
        (r"(\d)%", r"\1 אחוז|\1 אחוזים"),
        (r"(\d) אחוז(ים)?\b", r"\1%"),
        (r"(\d) אלף\b", r"\1,000"),
        (r"(\d),000\b(?!,)", r"\1 אלף"),
        (r"\bשנתיים\b", "שתי שנים|2 שנים"),
        (r"\bיומיים\b", "שני ימים|48 שעות"),
        (r"\bשבועיים\b", "שני שבועות|14 יום"),
        (r"\bחודשיים\b", "שני חודשים"),
        (r"\bפעמיים\b", "שתי פעמים"),
        (r"\bחצי שעה\b", "30 דקות|שלושים דקות"),
        (r"\bחצי שנה\b", "שישה חודשים|6 חודשים"),
        (r"\bבשנת (?=\d)", "ב-"),
    ],
)
question = substitution_rule(
    PARAPHRASE, "function", 1, [("^האם ", ""), (r"^(?=(אתה|את|הוא|היא|אתם|יש|זה) .*\?$)", "האם ")]
)
magnitude = substitution_rule(
    DIFFERENT,
    "number",
    2,
    [
        (r"\bמיליון\b", "מיליארד|אלף"),
        (r"\b(מיליארד|אלף)\b", "מיליון"),
        (r"\bעשרות\b", "מאות|אלפי"),
        (r"\b(מאות|אלפי)\b", "עשרות|מיליוני"),
        (r"\b(שנתיים|יומיים)\b", "שלוש שנים|חודשיים|ארבעה ימים"),
        (r"\b(שבועיים|חודשיים|שעתיים)\b", "שבוע|שלושה חודשים|יומיים"),
        (r"\bפעמיים\b", "פעם אחת|שלוש פעמים"),
        (r"\bחצי\b", "רבע|שליש"),
        (r"\bשנים\b", "חודשים|ימים"),
    ],
)


@text_rule(PARAPHRASE, "label", 2.5)
def headline_label(text: str, kit: Kit) -> str:
    is_news = not re.search(r"[:?!]|\b(אני|אתה|אנחנו|לי|לך|הוא|היא|זה)\b|תי\b", text)
    return f"{kit.pick(*LABELS)}: {text.removesuffix('.')}" if is_news else text


@text_rule(PARAPHRASE, "spelling", 1)
def defective_spelling(text: str, kit: Kit) -> str:
    for match in re.finditer(r"\b\w{2,}(יי|וו)\w+", text):
        shorter = match[0].replace(match[1], match[1][0])
        if 2 < commonness(shorter) < commonness(match[0]):
            return text.replace(match[0], shorter)
    return re.sub(r'(?<=\w)"(?=\w)', "״", text)
