"""The sections of a `language.toml`.

There, a list of words is one string with white space between them, in lower case. A set of letters is one string too,
in which `a-z` is a range. Any key may be left out.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeVar

Words = tuple[str, ...]


class Numbers(NamedTuple):
    """[numbers]: how they are written in digits."""

    decimal_mark: str = "."
    group_mark: str = ","
    ordinal_endings: Words = ()
    multipliers: Words = ()  # endings with their factors, as `k=1e3`


class Conventions(NamedTuple):
    """[tokens]: where words and sentences end. A saved parser holds these."""

    abbreviations: Words = ()  # keep a following full stop
    sometimes_abbreviated: Words = ()  # also plain words, so they keep it only before a number or a comma
    one_letter_words: Words = ()  # are no initials, so they never keep it
    sentence_openers: Words = ()  # after an abbreviation, one of these with a capital starts a sentence
    bound_prefixes: Words = ()  # keep a following hyphen
    units: Words = ()  # split from a number before them
    decade_endings: Words = ()  # single letters that stay on an apostrophe and two digits
    clitics: Words = ()  # split from the word before them, with their apostrophe
    wide_clitics: Words = ()  # the same, but they begin one letter before their apostrophe
    fused: Words = ()  # two words written as one, with `|` at the cut

    # Tokens in these letters go to the segmenter, and quotes and dots within them mark abbreviations.
    segmented_letters: str = ""
    prefixes: Words = ()  # each run of them, with `|` between its pieces; the file gives them as `prefix_slots`
    suffixes: Words = ()
    acronym_endings: Words = ()  # may follow the last letter of an acronym
    letters_with_apostrophe: Words = ()  # keep one after them, even where a quotation is open
    final_forms: Words = ()  # a letter as it ends a word, and as it is elsewhere
    vowel_letters: str = ""  # where they stand hints at a word's part of speech

    decimal_mark: str = "."  # these two come from [numbers]
    group_mark: str = ","


class Spelling(NamedTuple):
    """[spelling]: which spellings may be of one word."""

    # A script of consonants: it has no capitals, its words are patterns over a root, and particles are written on them.
    abjad_letters: str = ""
    optional_letters: str = ""  # come and go between spellings
    early_vowel_letters: str = ""  # a spelling without vowel letters leaves these out after the first letter
    prefix_letters: str = ""  # may have stayed on a name
    # Letters with the consonants that they may stand for, as `c=ks`; `-` is none. Names meet across scripts by these.
    sounds: Words = ()


class Grammar(NamedTuple):
    """[grammar]: what the closed classes leave open."""

    agent_marker_shows_passive: bool = False  # if not, it does so only after a bare participle
    negations_or_prepositions: Words = ()  # mean "to" where they are tagged as prepositions
    clause_words: Words = ()  # may stand before the number that opens a clause
    # Affixes that turn one stem into opposites, with `|` between the two. One may be empty.
    negative_prefixes: Words = ()
    negative_suffixes: Words = ()
    opposite_prefixes: Words = ()  # make another word, rather than deny one


class TableWords(NamedTuple):
    """[tables]: what people call columns and labels, without spaces or punctuation."""

    text_columns: Words = ()
    pair_columns: Words = ()  # name a text only beside a mark of first or second
    other_columns: Words = ()  # say nothing of what a column holds, but show that their row is a header
    first: Words = ()
    second: Words = ()
    label_columns: Words = ()
    paraphrase: Words = ()
    partial: Words = ()
    different: Words = ()
    supported: Words = ()  # beside those for a paraphrase
    unsupported: Words = ()


Section = TypeVar("Section", Numbers, Conventions, Spelling, Grammar, TableWords)


def letters_in(ranges: str) -> str:
    return re.sub("(.)-(.)", lambda ends: "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))), ranges)


def prefix_runs(slots: Sequence[str]) -> str:
    """List every way to take a prefix, or none, from each slot in turn."""
    runs = product(*(["", *slot.split()] for slot in slots))
    return " ".join("|".join(filter(None, pieces)) for pieces in runs)


def read_section(kind: type[Section], tables: Sequence[Mapping[str, Any]]) -> Section:
    """Read a language's own table, which is the first, and add the words and letters of the others."""
    values: dict[str, Any] = dict(kind._field_defaults)
    for table in tables:
        for key, value in table.items():
            if key not in values:
                raise ValueError(f"{key} is not a rule; its section has {', '.join(kind._fields)}")
            if isinstance(value, bool) != isinstance(values[key], bool) or not isinstance(value, bool | str):
                raise ValueError(f"{key} cannot be {value!r}")
            if isinstance(values[key], tuple):
                values[key] += tuple(str(value).split())
            elif key.endswith("_letters"):
                values[key] += letters_in(str(value))
            elif table is tables[0]:
                values[key] = value
    return kind(**values)
