"""Which language a text is in, by its script."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from .language import Language, Script
from .registry import all_languages, default_language, language_names

_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]\S*")


def _scripts() -> list[Script]:
    first_of_each_name: dict[str, Script] = {}
    for language in all_languages():
        first_of_each_name.setdefault(language.script.name, language.script)
    return list(first_of_each_name.values())


@cache
def _letter_outside(languages: tuple[Language, ...]) -> re.Pattern[str]:
    known = "".join(language.script.letters for language in languages)
    return re.compile(rf"[^ {re.escape(known)}\W\d_]")  # the commonest first, which is quicker


def is_other_script(text: str) -> bool:
    """Tell whether most of the letters are of no known language."""
    if text.isascii() or not _letter_outside(all_languages()).search(text):
        return False
    known = sum(len(script.pattern.findall(text)) for script in _scripts())
    return 2 * known < len(_LETTER.findall(text))


@cache
def _with_own_scripts(languages: tuple[Language, ...]) -> list[tuple[Language, re.Pattern[str]]]:
    default, *others = languages
    return [(language, language.script.pattern) for language in others if language.script.name != default.script.name]


def likeliest_language(texts: Sequence[str]) -> Language:
    """Return the first language with a script of its own of which any text has a letter, else the default.

    One letter is enough, since the default's script turns up in the texts of every language.
    """
    if all(map(str.isascii, texts)):
        return default_language()
    for language, pattern in _with_own_scripts(all_languages()):
        if any(map(pattern.search, texts)):
            return language
    return default_language()


def choose_language(texts: Sequence[str]) -> Language:
    """Return the likeliest language, and refuse a text that is mostly in an unknown script."""
    if all(map(str.isascii, texts)):
        return default_language()
    for text in texts:
        if is_other_script(text):
            raise ValueError(
                f"{text[:30]!r} is mostly in a script other than {' or '.join(script.name for script in _scripts())}; "
                f"only {language_names('and')} are bundled, and matching others needs your own encoder"
            )
    return likeliest_language(texts)


def crosses_languages(first: str, second: str, language: Language) -> bool:
    """Tell whether one text has no letter of the pair's language, and the other is mostly in it."""
    if not language.has_translation_model:
        return False
    own = [text for text in (first, second) if language.script.pattern.search(text)]
    if len(own) != 1:
        return False
    words = _WORD.findall(own[0])
    return 2 * sum(bool(language.script.pattern.search(word)) for word in words) >= len(words)


def main_language(votes: Iterable[Language]) -> Language:
    """Return the commonest, so that one foreign line does not decide for a corpus. A tie goes to the first."""
    return Counter(votes).most_common(1)[0][0]
