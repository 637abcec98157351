"""The Hebrew lists in lists/."""

from pathlib import Path

from ..common.relations.word_lists import WordLists

WORD_LISTS = WordLists(Path(__file__).with_name("lists"))
