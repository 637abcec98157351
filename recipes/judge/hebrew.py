"""The Hebrew pairs that the judges learn from, and those of a Hebrew text with an English one."""

import random
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from ..common.headline_style import headline_pairs, noun_phrases
from ..common.rewriting.pairs import Pair
from ..common.written import Family
from ..en.edits import Editor
from ..he import sources
from ..he.negations import negated
from . import taught
from .examples import (
    BOTH_ADD,
    BY_MARK,
    CHANGED,
    CONTRADICTED,
    SAME,
    Example,
    Sources,
    by_hash,
    from_families,
    from_rules,
    labelled,
    probably_same,
)

_KICKER = re.compile(r'((?:\S+ ){0,3}\S+): ([^"].*)')
_TRANSLATED = probably_same(0.97)._replace(similarity=0.97)
_BY_LABEL = {"paraphrase": SAME, "partial": BOTH_ADD._replace(forward=0.25, backward=0.25), "different": CHANGED}


def made_pairs(data: Path, by_rule: Sequence[Pair], headlines: int) -> Sources:
    tatoeba = sources.tatoeba_paraphrases(data)
    statements = [*tatoeba * 2, *(pair for pair in by_rule[:8000] if pair.label == "paraphrase")]
    statements = [pair for pair in statements if 3 <= pair[0].count(" ") <= 8]
    lead_ins = noun_phrases([pair.text1 for pair in by_rule[:5000]], "he")
    return {
        "he made": from_rules(by_rule),
        "he tatoeba": labelled(tatoeba, probably_same(0.92)),
        "he kickers": with_other_kickers(sources.written_families(data)["headlines"], headlines // 500),
        "he headlines": [
            Example(a, b, _BY_LABEL[label]) for a, b, label in headline_pairs(statements, lead_ins, headlines)
        ],
    }


def written_pairs(data: Path) -> Sources:
    return {
        f"he written {name}": list(from_families(families)) for name, families in sources.written_families(data).items()
    }


def _kicker_and_body(headline: str) -> tuple[str, str]:
    """What stands before a quotation is its speaker, and no kicker."""
    found = _KICKER.fullmatch(headline)
    return (found[1], found[2]) if found else ("", headline)


def with_other_kickers(families: Sequence[Family], each: int) -> list[Example]:
    """Hand a story's kickers round its headlines.

    Written paraphrases share fewer words than written partial ones, while real sites often copy a headline whole.
    """
    chooser, examples = random.Random(0), []
    for family in families:
        kickers = [kicker for texts in family.values() for text in texts if (kicker := _kicker_and_body(text)[0])]
        for mark in chooser.choices(["copy", "=", "~", "?"], [3, 2, 3, 3], k=each if kickers else 0):
            first, second = chooser.sample(family["="], 2)
            if mark == "copy":
                first = second = chooser.choice(family[chooser.choice("=~?")])
            elif mark != "=":
                second = chooser.choice(family[mark])
            leads = [chooser.choice([*kickers, ""]) for _ in range(2)]
            if mark == "?" and chooser.random() < 0.4:
                leads[1] = leads[0]
            texts = [
                (lead and lead + chooser.choice([": ", " "])) + _kicker_and_body(text)[1]
                for lead, text in zip(leads, (first, second), strict=True)
            ]
            examples.append(Example(texts[0], texts[1], BY_MARK.get(mark, probably_same(0.9))))
    return examples


def translated(translations: Sequence[Sequence[str]], examples: Sequence[Example], both: bool) -> list[Example]:
    """Put the second English text of each pair, or both, into Hebrew."""
    hebrew = {english: text for text, english in translations}
    return [Example(hebrew[first] if both else first, hebrew[second], targets) for first, second, targets in examples]


def negated_translations(editor: Editor, pairs: Sequence[tuple[str, str]]) -> list[Example]:
    """Take (English, Hebrew) pairs, and negate each side in turn."""
    english = taught.known_edits(editor, sorted({text for text, _ in pairs}), {"negation": 1})
    hebrew = negated(sorted({text for _, text in pairs}))
    edited = [Example(first, hebrew[second], CONTRADICTED) for first, second in pairs if second in hebrew]
    return taught.against_rewordings(english, pairs) + edited


def across(data: Path, editor: Editor, teacher: str, most_asked: int) -> Sources:
    """Return translations, and the same with an edit on either side."""
    pairs = [(english, hebrew) for hebrew, english in sources.translations(data)]
    short = {english for _, english in sources.tatoeba_translations(data)}
    longer = [pair for pair in pairs if pair[0] not in short]
    texts = sorted({english for english, _ in pairs})
    asked = taught.asked_edits(
        editor, teacher, by_hash(set(texts) - short, most_asked) + by_hash(short, most_asked // 2)
    )
    families = [family for found in sources.written_families(data).values() for family in found]
    return {
        "across short": labelled(sorted(set(pairs) - set(longer)), _TRANSLATED),
        "across long": labelled(longer, _TRANSLATED),
        "across known edits": taught.against_rewordings(taught.known_edits(editor, texts), pairs),
        "across names": taught.against_rewordings(taught.known_edits(editor, texts, {"name": 1}), longer),
        "across negations": negated_translations(editor, longer),
        "across edits": taught.against_rewordings(asked, pairs),
        "across written": [
            example
            for family, mark in product(families, "-+!?")
            for example in labelled(product(family["e"], family[mark]), BY_MARK[mark])
        ],
    }
