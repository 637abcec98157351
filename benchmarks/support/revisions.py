"""Two versions of a document whose every sentence has a known fate, and how well a diff finds them."""

import textwrap
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

from labelled_sets import demetr

from recipes.common.sources import tab_rows
from recipes.en.sources import table
from treematch import compare_documents

FOLDER = Path(__file__).parents[1] / "revisions"
_STATUSES = {"H": "same", "=": "same", "~": "reworded", "!": "changed", "-": "removed", "+": "added"}


class Entry(NamedTuple):
    status: str
    old: str
    new: str
    opens_paragraph: bool = False
    is_heading: bool = False


def written(name):
    """Return the documents of a file in benchmarks/revisions, each as a list of entries."""
    documents, opens = [], True
    for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        mark, _, text = line.partition(" ")
        if mark == "#":
            documents.append([])
        elif mark:
            old, _, new = text.partition(" || ")
            sides = "" if mark == "+" else old, "" if mark == "-" else new or old
            documents[-1].append(Entry(_STATUSES[mark], *sides, opens or mark == "H", mark == "H"))
        opens = mark in ("", "H", "#")
    return documents


def _documents(entries, size=40):
    entries = [entry._replace(opens_paragraph=at % 4 == 0) for at, entry in enumerate(entries)]
    return [entries[start : start + size] for start in range(0, len(entries), size)]


def _fate(random, old, new, status):
    fates = Entry("same", old, old), Entry(status, old, new), Entry("removed", old, ""), Entry("added", "", new)
    return random.choices(fates, [4, 5, 0.5, 0.5])[0]


def _is_sentence(*texts):
    return all(text[-1] == "." and text[0] == text[0].upper() and ". " not in text for text in texts)


def from_translations(data):
    """Return English documents: two translations of DEMETR's sentences, some with a change, and WikiSplit's splits."""
    random, by_text = Random(0), {}
    for pair, is_same in zip(*demetr(data), strict=True):
        if _is_sentence(*pair):
            by_text.setdefault(pair[0], ([], []))[int(is_same)].append(pair[1])
    entries = []
    for old, versions in by_text.items():
        is_same = bool(versions[1]) and (not versions[0] or random.random() < 0.8)
        entries.append(_fate(random, old, random.choice(versions[is_same]), "reworded" if is_same else "changed"))
    for old, new, _ in table(data, "rewordings/wikisplit")[:50]:
        entries.insert(random.randrange(len(entries)), Entry("split", old, new))
    return _documents(entries)


def from_wmt23(data):
    """Return Hebrew documents: two translations of running text."""
    random = Random(0)
    pairs = [pair for pair in tab_rows(data / "he/wmt23/pairs.tsv")[1:] if _is_sentence(*pair)]
    return _documents([_fate(random, old, new, "reworded") for old, new in pairs[:800]])


def _text(entries, order, side, width, numbered):
    """Return a version, and the span of each entry in it. Wrapping keeps every offset."""
    paragraphs, spans, length = [], {}, 0
    for at in order:
        entry = entries[at]
        if not paragraphs or ((entry.opens_paragraph or numbered) and paragraphs[-1]):
            length += len(paragraphs[-1]) + 2 if paragraphs else 0
            paragraphs.append("")
        if text := entry[1 + side]:
            number = f"{len(paragraphs) // 9 + 1}.{len(paragraphs) % 9 + 1} " * (numbered and not entry.is_heading)
            paragraphs[-1] += " " if paragraphs[-1] else number
            spans[at] = range(length + len(paragraphs[-1]), length + len(paragraphs[-1]) + len(text))
            paragraphs[-1] += text
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n\n".join(wrapper.fill(" ".join(one.split(" "))) for one in paragraphs), spans


def versions(entries, seed):
    """Lay a document out in one of several ways, and move two of its sentences."""
    random, order = Random(seed), list(range(len(entries)))
    entries = [entry._replace(old=" ".join(entry.old.split()), new=" ".join(entry.new.split())) for entry in entries]
    plain = [at for at in order if not entries[at].opens_paragraph and entries[at].new]
    for at, before in (
        zip(*(random.sample(plain, 4)[half::2] for half in (0, 1)), strict=True) if len(plain) > 4 else ()
    ):
        order.remove(at)
        order.insert(order.index(before) if before != at else at, at)
    widths, numbered = [(10**6, 10**6), (72, 72), (78, 60)][seed % 3], seed % 2
    return _text(entries, range(len(entries)), 0, widths[0], numbered), _text(entries, order, 1, widths[1], numbered)


def outcomes(documents):
    """Yield each entry, whether it got exactly its partner, and the passages that hold it."""
    for seed, entries in enumerate(documents):
        (old, old_spans), (new, new_spans) = versions(entries, seed)
        holders = {at: [] for at in range(len(entries))}
        for passage in compare_documents(old, new).passages:
            left, right = (
                {at for at, own in spans.items() if span and own.start < span[1] and span[0] < own.stop}
                for span, spans in ((passage.left_span, old_spans), (passage.right_span, new_spans))
            )
            for at in left | right:
                sides = [{at} if text else set() for text in entries[at][1:3]]
                # Of two copies of a sentence, either will do.
                is_copy = (
                    entries[at].status == "same"
                    and len(left) == len(right) == 1
                    and entries[min(left)].old == entries[min(right)].new
                )
                holders[at].append((passage, is_copy or [left, right] == sides))
        for at, entry in enumerate(entries):
            yield entry, all(is_right for _, is_right in holders[at]), [passage for passage, _ in holders[at]]


def figures(documents):
    """Return the share of entries that are rightly paired, and of each status that are rightly marked."""
    right, total = Counter(), Counter()
    for entry, is_paired, passages in outcomes(documents):
        statuses = {passage.status for passage in passages} - ({"same"} if entry.status != "same" else set())
        is_marked = statuses == {entry.status} or (entry.status == "changed" and statuses == {"changed", "reworded"})
        total.update(["paired", entry.status])
        right.update({"paired": is_paired, entry.status: is_marked})
    return {name: right[name] / total[name] for name in total}
