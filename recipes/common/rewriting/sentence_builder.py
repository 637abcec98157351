"""Turns parsed text into editable sentences, leaving out those that the rules would garble."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

import treematch

from ..sources import treebank_sentences
from .words import CONTENT, Word

SHORTEST, LONGEST = 3, 30
RAREST_TAG = 0.15
_AWKWARD = r"""[()\[\]{}<>*_/\\|@#=;“”„’–—`‚\t]|\.\.|[!?]\S|[!?] |(?<!\w)["']|"(?!\w)|(?<!^\w)(?<! \w)-|-\D"""


def _sentence(text: str, tree: treematch.Tree, clitics: Collection[str]) -> Word | None:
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
            word.is_suffix = is_clitic or not word.form[0].isalnum() or word.form in clitics
            before.is_prefix = not word.is_suffix or word.form == "-"
        end = start + len(word.form)
        parent = words[head - 1] if head else top
        if place < head or not head:
            parent.add_before(word)
        else:
            parent.add_last(word)
    if top.phrase()[:-1] != words or len(top.left) != 1:  # crossing arcs
        return None
    for word in words:
        if word.form == "-" or (word is words[-1] and word.form in ".?!"):
            if word.children():
                return None
            top.form = top.form if word.detach().form == "-" else word.form
    return top


class SentenceBuilder:
    """`small_letters` are ranges, as in a pattern. `clitics` are written on to the word before, and are no pronouns."""

    def __init__(self, lang: str, small_letters: str, clitics: Collection[str] = ()) -> None:
        self._lang, self._clitics = lang, clitics
        self._awkward = re.compile(rf"{_AWKWARD}|[{small_letters}]{{3}}\. ")

    def is_plain(self, text: str) -> bool:
        return SHORTEST <= text.count(" ") + 1 <= LONGEST and not self._awkward.search(text)

    def _sentences(self, texts: Iterable[str], trees: Iterable[treematch.Tree]) -> list[Word]:
        parses = zip(texts, trees, strict=True)
        built = (_sentence(text, tree, self._clitics) for text, tree in parses if self.is_plain(text))
        return [sentence for sentence in built if sentence]

    def from_texts(self, texts: Iterable[str]) -> list[Word]:
        plain = list(dict.fromkeys(filter(self.is_plain, texts)))
        return self._sentences(plain, treematch.parse_many(plain, lang=self._lang))

    def from_treebank(self, path: Path) -> list[Word]:
        return self._sentences(treebank_sentences(path), treematch.read_conllu(path))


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
