"""English rules that need only the text: contractions, abbreviations, amounts and case."""

import re

from ...common.rewriting.rules import DIFFERENT, PARAPHRASE, Kit, phrase_rule, substitution_rule, text_rule
from ..word_lists import WORD_LISTS

_LISTS = WORD_LISTS.sections("synonyms")
_AMOUNT = r"(\d+(?:[.,]\d+)*)"
_CONTRACTIONS = [
    (r"\b([Cc])an ?not\b", r"\1an't"),
    (r"\bwill not\b", "won't"),
    (r"\b([Dd]o|does|did|is|are|was|were|has|have|had|would|should|could|must) not\b", r"\1n't"),
    (r"\b([Hh]e|[Ss]he|[Ii]t|[Tt]hat|[Tt]here|[Ww]hat|[Ww]ho|[Ww]here) is(?= )", r"\1's"),
    (r"\b(I|[Ww]e|[Yy]ou|[Tt]hey) (?:a(m|re)|ha(ve)(?= \w+e[dn]\b))(?= )", r"\1'\2\3"),
    (r"\b(I|[Ww]e|[Yy]ou|[Tt]hey|[Hh]e|[Ss]he) (?:wi(ll)|woul(d))(?= )", r"\1'\2\3"),
]
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th", "sixth": "6th"}
_ORDINALS |= {"tenth": "10th", "eighteenth": "18th", "nineteenth": "19th", "twentieth": "20th"}
_MONTH = "((?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)"

function_word = phrase_rule("function", 3, _LISTS["FUNCTION"])
abbreviation = phrase_rule("abbreviation", 3, _LISTS["ABBREVIATION"])
ordinal = phrase_rule("numeral", 0.7, [list(pair) for pair in _ORDINALS.items()])
amount = substitution_rule(
    PARAPHRASE,
    "numeral",
    2.5,
    [
        (rf"\${_AMOUNT}( [mb]illion)?(?![\w.,]\w|\w)", r"\1\2 dollars"),
        (rf"£{_AMOUNT}( [mb]illion)?(?![\w.,]\w|\w)", r"\1\2 pounds"),
        (r"(?<![.,\d])(\d+) million", r"\1,000,000|\1m"),
        (rf"{_AMOUNT} billion", r"\1bn"),
        (rf"{_AMOUNT}%", r"\1 percent|\1 per cent"),
        (rf"{_AMOUNT} per ?cent", r"\1%"),
        (r"\b(\d+),000\b(?!,)", r"\1 thousand"),
        (rf"\b(\d\d?) {_MONTH}", r"\2 \1"),
        (rf"{_MONTH} (\d\d?)\b,?", r"\2 \1"),
        (r"\ba dozen\b", "12|twelve"),
        (r"\ba hundred\b", "100"),
        (r"\ba thousand\b", "1,000|1000"),
        (r"\btwice\b", "two times"),
        (r"\ba decade\b", "ten years|10 years"),
        (r"\bhalf an hour\b", "30 minutes|thirty minutes"),
    ],
)
small_words = substitution_rule(
    PARAPHRASE,
    "function",
    2,
    [
        (r"\bin order to\b", "to|so as to"),
        (r"\bbecause (?!of)", "since |as "),
        (r"\b(is|are|am) able to\b", "can"),
        (r"\b(was|were) able to\b", "could|managed to"),
        (r"\b(is|are|am) going to (?!the|a )", "will "),
        (r"\b([Yy]ou|[Ww]e|[Tt]hey) can (?!not)", r"\1 are able to "),
        (r"(?<=[a-z]) which (?=[a-z]+s |was|were|are)", " that "),
        (r"\b(about|around) (?=\d)", "approximately |roughly |some "),
        (r"\bmore than (?=\d)", "over "),
        (r"\bover (?=\d)", "more than "),
        (r" on (\w+day)\b", r" \1"),
        (r"^(Can|Will) you\b", "Could you|Would you"),
        (r"\ball the\b", "all of the"),
        (r"^([A-Z]\w+) and ([A-Z]\w+)", r"Both \1 and \2"),
        (r"^A (?=man|woman|boy|girl|dog|person|child|group)", "The |One "),
    ],
)
magnitude = substitution_rule(
    DIFFERENT,
    "number",
    1.5,
    [
        (r"\bmillion", "billion|thousand"),
        (r"\b(billion|thousand|hundred|dozen)", "million"),
        (r"\$(?=\d)", "£|€"),
        (r"\b(first|1st)\b", "second|third|4th"),
        (r"\b(third|fourth|fifth|2nd|3rd)\b", "first|sixth|7th"),
        (r"\b1(\d)th\b", r"\1th|20th"),
        (r"\btwice\b", "once|three times"),
        (r"\bhalf\b", "a third|a quarter"),
        (r"\b(year|month)(s?)\b", r"week\2|day\2"),
        (r"\b(hour|week)(s?)\b", r"minute\2|month\2"),
    ],
)


@text_rule(PARAPHRASE, "contraction", 4)
def contraction(text: str, kit: Kit) -> str:
    for pattern, contracted in _CONTRACTIONS if kit.chance(0.8) else reversed(_CONTRACTIONS):
        text = re.sub(pattern, contracted, text)
    return text


@text_rule(PARAPHRASE, "case", 0.7)
def case(text: str, kit: Kit) -> str:
    return text.lower() if kit.chance(0.4) else re.sub(r"(?<= )[a-z](?=\w{3})", lambda match: match[0].upper(), text)
