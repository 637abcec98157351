"""Which of the bundled languages a text is in."""

import re
from collections.abc import Iterable

LANGUAGES = ("en", "he")

_HEBREW_WORD = re.compile("[א-ת\ufb1d\ufb1f-\ufb28\ufb2a-\ufb4f]")
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile("[A-Za-zªºÀ-ʯḀ-ỿﬀ-ﬆＡ-Ｚａ-ｚ]")


def check_language(lang: str | None) -> None:
    if lang is not None and lang not in LANGUAGES:
        raise ValueError(f"lang must be 'en', 'he' or None, got {lang!r}")


def has_hebrew(text: str) -> bool:
    return _HEBREW_WORD.search(text) is not None


def is_other_script(text: str) -> bool:
    """Tell whether most of the letters are neither Latin nor Hebrew."""
    if text.isascii():
        return False
    ours = len(_LATIN.findall(text)) + len(_HEBREW_WORD.findall(text))
    return 2 * ours < len(_LETTER.findall(text))


def choose_language(texts: Iterable[str]) -> str:
    """Return Hebrew if any of the texts has a Hebrew word, else English."""
    lang = "en"
    for text in texts:
        if text.isascii():
            continue
        if is_other_script(text):
            raise ValueError(
                f"{text[:30]!r} is mostly in a script other than Latin or Hebrew; "
                "only English and Hebrew are bundled, and matching others needs your own encoder"
            )
        if has_hebrew(text):
            lang = "he"
    return lang
