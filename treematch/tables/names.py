"""What people call the columns and the labels of a table, in any of the languages."""

import re
from functools import cache
from typing import NamedTuple

from ..languages import Language, all_languages


class UsualNames(NamedTuple):
    text: re.Pattern[str]
    first_text: re.Pattern[str]  # of a pair; one of its two groups holds the noun
    second_text: re.Pattern[str]
    label_columns: frozenset[str]
    column_words: frozenset[str]  # any that the name of a column may hold
    labels: dict[str, str]  # by spelling
    support_labels: dict[str, str]


@cache
def _names_in(languages: tuple[Language, ...]) -> UsualNames:
    def words(*fields: str) -> list[str]:
        return [word for language in languages for field in fields for word in getattr(language.table_words, field)]

    def any_of(*fields: str) -> str:
        return "|".join(map(re.escape, words(*fields)))

    def text_of_pair(marks: str) -> re.Pattern[str]:
        noun = f"({any_of('text_columns', 'pair_columns')})"
        return re.compile(f"{noun}(?:{marks})|(?:{marks}){noun}")

    labels = {word: label for label in ("paraphrase", "partial", "different") for word in words(label)}
    labels |= {"1": "paraphrase", "0": "different"}
    # A partial paraphrase may be supported or not.
    plain = {"paraphrase": "supported", "different": "unsupported"}
    support_labels = {word: plain[label] for word, label in labels.items() if label in plain}
    support_labels |= {word: label for label in plain.values() for word in words(label)}
    return UsualNames(
        text=re.compile(f"(?:{any_of('text_columns')})s?"),
        first_text=text_of_pair(f"1|{any_of('first')}"),
        second_text=text_of_pair(f"2|{any_of('second')}"),
        label_columns=frozenset(words("label_columns")),
        column_words=frozenset(
            words("text_columns", "pair_columns", "other_columns", "label_columns", "first", "second")
        ),
        labels=labels,
        support_labels=support_labels,
    )


def usual_names() -> UsualNames:
    return _names_in(all_languages())
