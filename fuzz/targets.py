"""What the fuzzer checks of each reader that we wrote. Any input may be refused, but only with a ValueError."""

import re
import tempfile
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

import cwembed
import treematch
from treematch.tables.columns import Wanted
from treematch.tables.opening import Source, open_table

_FOLDER = tempfile.TemporaryDirectory()
_EXAMPLES = Path(__file__).parents[1] / "examples"
# Bit 0 of the first byte asks for one text column, bit 1 for no header, and the next two choose the name.
_TABLE_NAMES = ("a.csv", "a.tsv", "a.txt", "a.jsonl")
_HOLDS_A_CELL = re.compile(r"[^\s,;|]")


def _saved(name, data):
    path = Path(_FOLDER.name, name)
    path.write_bytes(data)
    return path


def _or_nothing(trees):
    with suppress(ValueError):
        return list(trees)
    return []


def _phrases(tree):
    return {tree.leaves(node) for node in range(tree.n_nodes)}


def delimited(data):
    """No line is lost: each is a title, the header or a row."""
    options, content = int.from_bytes(data[:1], "big"), data[1:]
    source = Source(str(_saved(_TABLE_NAMES[options >> 2 & 3], content)), Wanted(2 - (options & 1)), not options & 2)
    try:
        with open_table(source) as table:
            rows = list(table.rows)
    except ValueError:
        return
    for row in rows:
        assert len(row.cells) >= len(table.header)
        with suppress(ValueError):
            table.texts(row)
    text = content.decode("utf-8-sig")
    if table.style.format in ("csv", "tsv") and '"' not in text and "sep=" not in text.lower():
        filled = {number for number, line in enumerate(re.split("\r\n|\r|\n", text), 1) if _HOLDS_A_CELL.search(line)}
        assert len(filled - {row.line for row in rows}) <= table.passed_over + table.style.header


def conllu(data):
    """What is read can be written, and then reads the same."""
    for tree in _or_nothing(treematch.read_conllu(_saved("a.conllu", data))):
        (again,) = treematch.read_conllu(_saved("b.conllu", tree.to_conllu().encode()))
        assert (again.words, again.heads, again.tags) == (tree.words, tree.heads, tree.tags)
        assert again.parents.tolist() == tree.parents.tolist()


def brackets(data):
    """Likewise, with or without binarising."""
    for binarize in (True, False):
        for tree in _or_nothing(treematch.read_brackets(_saved("a.mrg", data), binarize=binarize)):
            again = treematch.Tree.from_brackets(tree.to_brackets(), binarize=False)
            assert (again.words, _phrases(again)) == (tree.words, _phrases(tree))


def word2vec(data):
    """What loads is finite, and survives both formats."""
    try:
        vectors = cwembed.load(_saved("vectors", data))
    except ValueError:
        return
    assert np.isfinite(vectors.matrix).all() and all(vectors.words)
    if len(vectors) and all(word.isprintable() and " " not in word for word in vectors.words):
        for binary in (True, False):
            path = Path(_FOLDER.name, "again")
            vectors.save_word2vec(path, binary=binary)
            again = cwembed.load(path, binary=binary)
            assert again.words == vectors.words and np.array_equal(again.matrix, vectors.matrix)


def tokenizer(data):
    """The words lie in the text, in order, and leave out no letter or digit of ASCII."""
    text = data.decode(errors="surrogateescape")
    for lang in ("en", "he"):
        try:
            tree = treematch.parse(text, lang)
        except ValueError:
            continue
        ends = list(chain.from_iterable(tree.offsets))
        assert ends == sorted(ends) and ends[0] >= 0 and ends[-1] <= len(text)
        between = "".join(text[start:end] for start, end in zip([0, *ends[1::2]], [*ends[::2], None], strict=True))
        assert all(tree.words) and not re.search("[A-Za-z0-9]", between)


def _examples(*names):
    return [(_EXAMPLES / name).read_bytes()[:600] for name in names]


TARGETS = {
    "delimited": (
        delimited,
        [
            bytes([options]) + content
            for options in range(16)
            for content in (
                *_examples("pairs.csv", "headlines.tsv"),
                b'Title\nsep=;\ntext1;text2\n"a ""b""\nc";d e\n',
                b'{"text1": "a b", "text2": "c d", "n": [1e400]}\n',
            )
        ],
    ),
    "conllu": (
        conllu,
        [
            *_examples("left.conllu", "right.conllu"),
            b"# a\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\t_\t_\t_\t_\t2\t_\t_\t_\n2\tb\t_\t_\t_\t_\t0\t_\t_\t_\n",
        ],
    ),
    "brackets": (brackets, [b"( (S (NP (DT The) (NN 1\\/2)) (VP (VBD -LRB-) (NP (-NONE- *)) -U+0020- b c)) )\n(a b)"]),
    "word2vec": (
        word2vec,
        [b"2 2\nsun 1 0\nweb 2.0 0 1e-3\n", b"sun 1 0\nmoon 0 1\n", b"2 1\nsun \0\0\x80?\n\xd7\x90 \0\0\0@\n"],
    ),
    "tokenizer": (
        tokenizer,
        [
            text.encode()
            for text in (
                "Dr. J. Smith didn't pay $1,200.50 (3.5%) to a.b@c.org... See https://a.org/x_(y). -LRB- ``ok'' :)",
                'וכשהממשלה אישרה ב-2015 את ל"מקום" בארה"ב, פרופ\' ג\'ונס אמר יֶלֶד־שלנו.',
                "ﬁnal café e\u0301 ½ 10⁶ 👍🏽👨‍👩‍👧🇮🇱\u200b\u00a0\r\nEnd.Then",
            )
        ],
    ),
}
