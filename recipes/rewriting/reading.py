"""Turns parsed text into editable sentences, leaving out those that the rules would garble."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import treematch

from .. import sources
from .words import CONTENT, Word

SHORTEST, LONGEST = 3, 30
RAREST_TAG = 0.15
_AWKWARD = re.compile(
    r"""[()\[\]{}<>*_/\\|@#=;“”„’–—`‚\t]|\.\.|[a-zא-ת]{3}\. |[!?]\S|[!?] |(?<!\w)["']|"(?!\w)|(?<!^\w)(?<! \w)-|-\D"""
)


def is_plain(text: str) -> bool:
    return SHORTEST <= text.count(" ") + 1 <= LONGEST and not _AWKWARD.search(text)


def _sentence(text: str, tree: treematch.Tree) -> Word | None:
    words = [Word(*columns) for columns in zip(tree.words, tree.tags, tree.relations, tree.lemmas, strict=True)]
    top = Word("", "TOP")
    end = 0
    for place, (word, head) in enumerate(zip(words, tree.heads, strict=True), 1):
        start = text.find(word.form, end)
        if start < 0:
            return None
        if place > 1 and start == end:
            before = words[place - 2]
            is_clitic = word.tag == "PRON" and before.tag not in ("SCONJ", "CCONJ", "DET")
            word.is_suffix = is_clitic or not word.form[0].isalnum() or word.form == "n't"
            before.is_prefix = not word.is_suffix or word.form == "-"
        end = start + len(word.form)
        parent = words[head - 1] if head else top
        (parent.add_before if place < head or not head else parent.add_last)(word)
    if top.phrase()[:-1] != words or len(top.left) != 1:  # crossing arcs
        return None
    for word in words:
        if word.form == "-" or (word is words[-1] and word.form in ".?!"):
            if word.children():
                return None
            top.form = top.form if word.detach().form == "-" else word.form
    return top


def _sentences(texts: Iterable[str], trees: Iterable[treematch.Tree]) -> list[Word]:
    built = (_sentence(text, tree) for text, tree in zip(texts, trees, strict=True) if is_plain(text))
    return [sentence for sentence in built if sentence]


def parsed(texts: Iterable[str], lang: str) -> list[Word]:
    plain = list(dict.fromkeys(filter(is_plain, texts)))
    return _sentences(plain, treematch.parse_many(plain, lang=lang))


def gold(path: Path) -> list[Word]:
    return _sentences(sources.treebank_sentences(path), treematch.read_conllu(path))


def plausible(sentences: list[Word]) -> list[Word]:
    """Drop the sentences in which a word has a tag that it seldom has, the surest sign of a wrong parse."""
    tagged = [[(word.form, word.tag) for word in sentence.phrase()] for sentence in sentences]
    with_tag = Counter(pair for pairs in tagged for pair in pairs)
    in_all = Counter(form for pairs in tagged for form, _ in pairs)
    return [
        sentence
        for sentence, pairs in zip(sentences, tagged, strict=True)
        if all(with_tag[form, tag] >= RAREST_TAG * in_all[form] for form, tag in pairs if tag in CONTENT)
    ]


def tidied(text: str) -> str:
    """Remove the commas and spaces that moved phrases leave behind."""
    return re.sub(r"^[, ]+|[, ]+(?=[,.?!:](?!\d)|$)", "", re.sub("  +", " ", text))
