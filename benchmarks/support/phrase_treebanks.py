"""The treebanks that phrase structure is measured on, as trees over words that our parsers can read."""

import re
from functools import cache

from treematch import read_brackets, train_parser
from treematch.trees import brackets
from treematch.trees.tree import annotations_of, from_phrases

_LETTERS = str.maketrans("ABGDHWZXJIKLMNSEPCQRFTUO", 'אבגדהוזחטיכלמנסעפצקרשת"%')
_FINAL_FORMS = dict(zip("כמנפצ", "ךםןףץ", strict=True))
HTB_MARKS = {
    "yyCM": ",", "yyDOT": ".", "yyQUOT": '"', "yyDASH": "-", "yyLRB": "(", "yyRRB": ")", "yyCLN": ":",
    "yySCLN": ";", "yyQM": "?", "yyEXCL": "!", "yyELPS": "...",
}  # fmt: skip


def phrases_of(trees):
    return [annotations_of(tree).phrases for tree in trees]


def in_hebrew_letters(word):
    """A word of one letter is a prefix, which takes no final form."""
    letters = word.translate(_LETTERS)
    return HTB_MARKS.get(word) or re.sub(r"(?<=\w)[כמנפצ]$", lambda last: _FINAL_FORMS[last[0]], letters)


def htb(data, part):
    trees = phrases_of(read_brackets(data / f"he/htb_constituency/{part}.trees.gz"))
    return [tree._replace(words=list(map(in_hebrew_letters, tree.words))) for tree in trees]


@cache
def htb_parser(data):
    """These trees are not openly licensed, so this parser is never bundled."""
    return train_parser((from_phrases(tree, binarize=False) for tree in htb(data, "train")), lang="he")


def penn_sample():
    """Raises LookupError without NLTK's `treebank` corpus."""
    from nltk.corpus import treebank

    return [tree for name in treebank.fileids() for tree in brackets.parse([(1, treebank.raw(name))])]
