"""How each judge reads a pair: its lexicon, its features and the words that have a row in its table."""

import zlib
from collections.abc import Iterable, Iterator

from treematch.alignment import AlignmentSettings, Sameness
from treematch.analysis import Analyzer, Lexicon, Relation, TranslationAnalyzer, WordClass
from treematch.judging import FEATURES, Extractor
from treematch.languages import language_of, word_vectors

from ..common.relations.synsets import Row
from ..he.glossed_relations import translations

LISTED_WORDS = 800
_HIDDEN_PERCENT = 15
# The network compares the words itself, and gains nothing from the plain match, which is a fifth of the time.
NAMES = [name for name in FEATURES if not name.startswith("plain_")]
_WITH_SOUNDS = AlignmentSettings(Sameness(sounds_alike=0.9))


def _links(relations: Iterable[Row]) -> Iterator[tuple[str, str, Relation, float]]:
    return ((one, other, Relation[name.upper()], float(strength)) for one, other, name, strength in relations)


def partly_hidden(relations: Iterable[Row]) -> list[Row]:
    """Rule-made pairs take their words from the lexicon. Hiding a part of it shows the network its gaps."""
    return [row for row in relations if zlib.crc32(" ".join(sorted(row[:2])).encode()) % 100 >= _HIDDEN_PERCENT]


def reader(kind: str, relations: Iterable[Row]) -> Extractor:
    """`kind` is a language's code, or "across"."""
    if kind == "across":
        return _translation_reader(relations)
    language = language_of(kind)
    analyzer = Analyzer(language, word_vectors(language), Lexicon.for_language(language, _links(relations)))
    return Extractor(analyzer, NAMES, AlignmentSettings() if language.is_default else _WITH_SOUNDS)


def _translation_reader(relations: Iterable[Row]) -> Extractor:
    """A group of Hebrew function words joins that of its first translation in the same class."""
    hebrew, english = (language_of(lang).closed_classes() for lang in ("he", "en"))
    groups = {word: group for group in english.groups for word in group}
    alone = []
    for group in hebrew.groups:
        keys = (key for word in group for key in translations().get(word, [word]) if key in groups)
        fitting = [key for key in keys if english.classes[key] == hebrew.classes[group[0]]]
        if fitting:
            groups[fitting[0]] += group
        else:
            alone.append(group)
    classes = {word: WordClass[name] for word, name in (hebrew.classes | english.classes).items()}
    lexicon = Lexicon.build(classes, hebrew.values | english.values, [*alone, *english.groups], _links(relations))
    language = language_of("he")
    return Extractor(TranslationAnalyzer(language, word_vectors(language), lexicon), NAMES, _WITH_SOUNDS)


def table_rows(kind: str) -> dict[str, int]:
    """A Hebrew word shares that of its first translation."""
    english = {word: row for row, word in enumerate(word_vectors(language_of("en")).words[:LISTED_WORDS])}
    first = {word: next(iter(keys)) for word, keys in translations().items()}
    return english if kind == "en" else english | {word: english[key] for word, key in first.items() if key in english}
