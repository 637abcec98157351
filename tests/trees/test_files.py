import gzip

import pytest
from generated import shapes
from hypothesis import given
from hypothesis import strategies as st

from treematch import Tree, read_brackets, read_conllu


def conllu(*items):
    """Lines from `word/head`, or from `id:word` for a range or an empty node."""
    lines, number = [], 0
    for item in items:
        if "/" in item:
            number += 1
            word, head = item.split("/")
            lines.append(f"{number}\t{word}\t_\t_\t_\t_\t{head}\tdep\t_\t_\n")
        else:
            lines.append(item.replace(":", "\t") + "\t_" * 8 + "\n")
    return "".join(lines) + "\n"


@pytest.fixture
def write(tmp_path):
    def written(content, name="trees.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return written


def test_ranges_and_comments_are_kept(write):
    text = "# sent_id = s1\n" + conllu("1-2:לעיר", "ל/2", "עיר/0")
    (tree,) = read_conllu(write(text))
    assert tree.words == ("ל", "עיר")
    assert tree.to_conllu() == text


def test_empty_nodes_shift_no_head(write):
    (tree,) = read_conllu(write(conllu("cats/2", "nap/0", "dogs/2", "3.1:nap", "too/3")))
    assert tree.heads == (2, 0, 2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu("run/0", "red/3", "fox/2"), "line 4: .*cycle"),
        (conllu("run/0", "red/7"), "line 4: .*out of the range"),
        (conllu("run/0", "red/x"), "line 4: .*not a word number"),
        ("1\trun\t_\n", "line 3: expected 10 tab-separated columns, found 3"),
        (conllu("1-3:run", "run/0"), "line 3: the range"),
        (conllu("run/0")[:-1] + conllu("run/0"), "line 4: expected the word ID 2"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(write, text, message):
    with pytest.raises(ValueError, match=f"trees.txt, {message}"):
        list(read_conllu(write(conllu("fine/0") + text)))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n \n" + text.replace("\n\n", "\n\t\t\n\n"),
        lambda text: text.replace("\n", "\t\n"),
        str.rstrip,
    ],
)
def test_files_as_people_save_them(write, saved):
    text = conllu("rain/2", "fell/0") * 2
    assert "".join(tree.to_conllu() for tree in read_conllu(write(saved(text)))) == text


def test_gzip_and_undecodable_files(write):
    packed = gzip.compress(conllu("rain/0").encode())
    assert [tree.words for tree in read_conllu(write(packed, "a.GZ"))] == [("rain",)]
    with pytest.raises(ValueError, match="not a whole gzip file"):
        list(read_conllu(write(packed[:-9], "b.gz")))
    with pytest.raises(ValueError, match="line 2: not UTF-8"):
        list(read_conllu(write(conllu("a/0", "café/1").encode("latin-1"))))


def test_the_validators_cases(data):
    for path in (data / "en/conllu_cases/valid").iterdir():
        assert len(list(read_conllu(path))) == path.read_text(encoding="utf-8").count("\n1\t")
    for path in (data / "en/conllu_cases/invalid").iterdir():
        try:
            assert all(tree.n_leaves for tree in read_conllu(path))
        except ValueError as error:
            assert f"{path}, line " in str(error)


def test_treebanks_read_back(data, write):
    for name in ("en/ud_ewt/en_ewt-ud-dev.conllu.gz", "he/ud_iahltwiki/dev.conllu.gz"):
        trees = list(read_conllu(data / name))
        again = read_conllu(write("".join(tree.to_conllu() for tree in trees)))
        assert [(t.words, t.heads, t.lemmas) for t in again] == [(t.words, t.heads, t.lemmas) for t in trees]
    for tree in read_brackets(data / "he/htb_constituency/dev.trees.gz"):
        assert str(Tree.from_brackets(tree.to_brackets())) == str(tree)


def test_wrappers_traces_and_trees_over_several_lines(write):
    text = "( (S (NP (-NONE- *T*-1))\n  (VP (V go)\n (N home))) ) (ROOT (S (N it) (P -LRB-)))\n"
    first, second = read_brackets(write(text))
    assert (first.words, first.tags, first.n_nodes) == (("go", "home"), ("V", "N"), 3)
    assert second.words == ("it", "(")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a b)\n(S (a b)\n(c d)", "line 2: unbalanced"),
        ("(a b)\n\n(c d))", "line 3: unbalanced"),
        ("(a b)\n(", "line 2: unbalanced"),
        ("(a b) c", "line 1: 'c' is outside"),
        ("\n(S (-NONE- *))", "line 2: the tree has no words"),
    ],
)
def test_bad_brackets_name_the_line(write, text, message):
    with pytest.raises(ValueError, match=f"trees.txt, {message}"):
        list(read_brackets(write(text)))


@given(shapes(most_nodes=12), st.data())
def test_brackets_read_back_any_shape_and_words(parents, data):
    count = Tree(parents).n_leaves
    word = st.sampled_from(["file(s)", "100 000", ")", "a\nb"]) | st.text("ab()\t", min_size=1)
    tree = Tree(parents, words=data.draw(st.lists(word, min_size=count, max_size=count)))
    again = Tree.from_brackets(tree.to_brackets(), binarize=False)

    def phrases(tree):
        return sorted(sorted(tree.words[leaf] for leaf in tree.leaves(node)) for node in range(tree.n_nodes))

    assert phrases(again) == phrases(tree)
    assert again.tags is None


def test_a_tree_without_heads_reads_back_from_conllu(write):
    (tree,) = read_conllu(write(Tree.from_brackets("(S (N rain) (V fell))").to_conllu()))
    assert (tree.words, tree.tags, tree.heads) == (("rain", "fell"), ("N", "V"), None)


def test_the_penn_treebanks_backslashes_are_undone():
    assert Tree.from_brackets(r"(NP (CD 1\/2) (NN and\/or) (SYM \*) (NN C:\dos))").words == (
        "1/2",
        "and/or",
        "*",
        r"C:\dos",
    )


@given(
    st.lists(st.sampled_from(["\\", "/", "*", "-", "LRB", "-RRB-", "U+0020", "(", " ", "a"]), min_size=1).map("".join)
)
def test_any_word_survives_brackets(word):
    assert Tree.from_brackets(Tree.from_heads([word, "b"], [0, 1]).to_brackets()).words == (word, "b")
