"""Distinct sentences of the English corpus, in article order."""

import lzma
import re

_SENTENCE_END = re.compile(r'(?<=[a-z0-9)"]{2}[.?!]) (?=[A-Z"])')


def sentences(data, count):
    found = {}
    for path in sorted((data / "en/corpus").glob("wikipedia-*.txt.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            for line in file:
                for sentence in _SENTENCE_END.split(line.strip()):
                    if 5 <= len(sentence.split()) <= 60:
                        found[sentence] = None
                if len(found) >= count:
                    return list(found)[:count]
    raise ValueError(f"the corpus has only {len(found):,} sentences")
