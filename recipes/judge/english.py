"""The English pairs that the judges learn from, by source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from pathlib import Path

from treematch._base.parallel import chunked

from ..en import sources
from ..en.edits import Editor
from ..en.questions import Questions
from . import taught
from .examples import (
    BY_ENTAILMENT,
    BY_MARK,
    CHANGED,
    SAME,
    Example,
    Sources,
    by_hash,
    from_families,
    graded,
    labelled,
    probably_same,
)

ENTAILMENT_SETS = ("snli", "mnli", "wanli", "snli_counterfactual", "breaking_nli")


def _of_one_group(rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """Return up to two pairs from each group."""
    groups = defaultdict(list)
    for group, text, *_ in rows:
        groups[group].append(text)
    return [tuple(pair) for texts in groups.values() for pair in chunked(by_hash(texts, 4), 2) if len(pair) == 2]


def rewordings(data: Path) -> Sources:
    """Return the sets that have only positives. Nobody checked most of them, so they are not quite certain."""
    table = partial(sources.table, data)
    splits = [row for row in table("rewordings/wikisplit") if row[0].count(" ") < 32]
    return {
        "tatoeba": labelled(table("rewordings/tatoeba"), probably_same(0.92)),
        "mqr": labelled(table("rewordings/mqr"), probably_same(0.8)),
        "wikisplit": labelled(by_hash(splits, 3000), probably_same(0.8)),
        "sgd": labelled(by_hash(_of_one_group(table("rewordings/sgd")), 8000), probably_same(0.8)),
        "e2e": labelled(by_hash(_of_one_group(table("rewordings/e2e")), 2000), probably_same(0.85)),
    }


def labelled_by_people(data: Path) -> Sources:
    found = {
        name: [Example(row[0], row[1], BY_ENTAILMENT[row[2]]) for row in sources.table(data, f"entailment/{name}")]
        for name in ENTAILMENT_SETS
    }
    captions = by_hash(sources.table(data, "rewordings/cxc"), 20_000)
    return found | {
        "paws": [Example(a, b, SAME if same else CHANGED) for a, b, same in sources.paws_parts(data)[0]],
        "sts": [Example(a, b, graded(score)) for a, b, score in sources.open_sts_train(data)],
        "cxc": [Example(row[0], row[1], graded(float(row[2]))) for row in captions],
    }


def framed_questions(made: Sequence[Questions]) -> Iterator[Example]:
    for at, questions in enumerate(made):
        yield Example(questions.first, questions.reworded, SAME)
        yield Example(questions.first, questions.other_frame if at % 2 else questions.other_subject, BY_MARK["?"])


def written_pairs(data: Path) -> Sources:
    """The families of questions have three look-alikes to a duplicate, so duplicates are also a source of their own."""
    found = {f"written {name}": list(from_families(some)) for name, some in sources.written_families(data).items()}
    questions = [*found["written forum"], *found["written questions"]]
    return found | {"written duplicates": [example for example in questions if example.targets.same == 1]}


def edited_pairs(
    data: Path, editor: Editor, teacher: str, texts: dict[str, list[str]], reworded: Sources, count: int
) -> Sources:
    """Edit `count` texts, which are of every source of rewordings, so that each has both answers."""
    families = [family for found in sources.written_families(data).values() for family in found]
    pairs = by_hash((pair for family in families for pair in permutations(family["="][:3], 2)), count)
    for name, share in {"tatoeba": 0.15, "mqr": 0.03, "wikisplit": 0.01, "sgd": 0.04, "e2e": 0.01}.items():
        pairs += by_hash([example[:2] for example in reworded[name]], round(share * count))
    short = [text for text in texts["wikipedia"] if text.count(" ") < 15]
    originals = sorted({pair[0] for pair in pairs} | set(by_hash(short, count // 5)))
    asked, known = taught.asked_edits(editor, teacher, originals), taught.known_edits(editor, originals)
    paws = [pair for *pair, same in sources.paws_parts(data)[0] if same]
    swapped = taught.exchanged([*by_hash(texts["wikipedia"], count // 2), *(pair[0] for pair in paws)])
    return {
        "exchanges": [*swapped.values(), *taught.against_rewordings(swapped, paws)],
        "edits": list(asked.values()),
        "reworded edits": taught.against_rewordings(asked, pairs),
        "known edits": [*known.values(), *taught.against_rewordings(known, pairs)],
    }
