"""A dependency tree that can be edited and read back as text.

A sentence is a word tagged TOP, whose form is the closing punctuation and whose one child is the root.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")
NOMINAL = ("NOUN", "PROPN", "PRON")
SUBJECT = ("nsubj", "nsubj:pass")
AUXILIARY = ("aux", "aux:pass", "cop")
PHRASE_PARTS = frozenset(["det", "amod", "compound", "flat", "nummod", "nmod", "acl", "appos", "conj"])


@dataclass(eq=False, slots=True, repr=False)
class Word:
    form: str
    tag: str = "X"
    relation: str = "dep"
    lemma: str = ""
    is_prefix: bool = False
    is_suffix: bool = False
    left: list["Word"] = field(default_factory=list)
    right: list["Word"] = field(default_factory=list)
    head: "Word" = field(init=False)

    def __post_init__(self) -> None:
        self.lemma = self.lemma or self.form
        self.head = self
        self._adopt(*self.left, *self.right)

    def _adopt(self, *words: "Word") -> None:
        for word in words:
            word.head = self

    def copy(self) -> "Word":
        left, right = [word.copy() for word in self.left], [word.copy() for word in self.right]
        return Word(self.form, self.tag, self.relation, self.lemma, self.is_prefix, self.is_suffix, left, right)

    def phrase(self) -> list["Word"]:
        """Return this word and all under it, in the order of the text."""
        words = []
        for child in self.left:
            words += child.phrase()
        words.append(self)
        for child in self.right:
            words += child.phrase()
        return words

    def lemmas(self) -> set[str]:
        return {word.lemma for word in self.phrase()}

    def weight(self) -> int:
        return sum(word.tag in CONTENT for word in self.phrase())

    def children(self, *relations: str) -> list["Word"]:
        return [word for word in self.left + self.right if not relations or word.relation in relations]

    def child(self, *relations: str) -> "Word | None":
        return next((word for word in self.left + self.right if word.relation in relations), None)

    def marker(self, relation: str = "case") -> str:
        """Return the lemmas of the preposition, or of another kind of child."""
        return " ".join(word.lemma for child in self.children(relation) for word in child.phrase())

    def side(self) -> list["Word"]:
        return self.head.left if self in self.head.left else self.head.right

    def detach(self) -> "Word":
        self.side().remove(self)
        return self

    def drop(self, *relations: str) -> "Word":
        for word in self.children(*relations):
            word.detach()
        return self

    def replace(self, *words: "Word") -> None:
        side = self.side()
        at = side.index(self)
        side[at : at + 1] = words
        self.head._adopt(*words)

    def add_first(self, *words: "Word") -> "Word":
        self.left[:0] = words
        self._adopt(*words)
        return self

    def add_before(self, *words: "Word") -> "Word":
        self.left += words
        self._adopt(*words)
        return self

    def add_after(self, *words: "Word") -> "Word":
        self.right[:0] = words
        self._adopt(*words)
        return self

    def add_last(self, *words: "Word") -> "Word":
        self.right += words
        self._adopt(*words)
        return self

    def become(self, form: str, lemma: str = "") -> bool:
        self.form, self.lemma = form, lemma or form
        return True

    def used_as(self, relation: str) -> "Word":
        self.relation = relation
        return self


def comma() -> Word:
    return Word(",", "PUNCT", "punct")


def exchange(one: Word, other: Word, parts: Collection[str] = PHRASE_PARTS) -> bool:
    """Exchange two words along with their `parts`, leaving prepositions and the like in place."""
    if one.lemma == other.lemma or one.is_suffix or other.is_suffix:
        return False

    def taken(side: list[Word]) -> list[Word]:
        moving = [w for w in side if w.relation.split(":")[0] in parts and not {one, other} & set(w.phrase())]
        side[:] = [word for word in side if word not in moving]
        return moving

    contents = [(word.form, word.lemma, word.tag, taken(word.left), taken(word.right)) for word in (one, other)]
    for word, (form, lemma, tag, left, right) in zip((other, one), contents, strict=True):
        word.form, word.lemma, word.tag = form, lemma, tag
        word.add_before(*left).add_after(*right)
    return True


def tidied(text: str) -> str:
    """Remove the commas and spaces that moved phrases leave behind."""
    return re.sub(r"^[, ]+|[, ]+(?=[,.?!:](?!\d)|$)", "", re.sub("  +", " ", text))
