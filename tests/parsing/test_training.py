"""Training a parser, and its file."""

import pickle

import numpy as np
import pytest
from click.testing import CliRunner

import treematch
from cwembed import storage
from treematch.cli import main
from treematch.parsing.training.evaluation import evaluate
from treematch.parsing.training.treebank import annotated_sentences

NOUNS = ["cat", "dog", "fox", "hen", "cow"]
VERBS = ["see", "fear", "help"]
HEBREW = (
    "1\t{verb}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n"
    "2-3\tל{noun}\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tל\tל\tADP\t_\t_\t3\tcase\t_\t_\n"
    "3\t{noun}\t{noun}\tNOUN\t_\t_\t1\tobl\t_\t_\n\n"
)


def clause(subject, verb, target):
    return treematch.Tree.from_heads(
        ["the", subject, verb + "s", "a", target],
        [2, 3, 0, 5, 3],
        tags=["DET", "NOUN", "VERB", "DET", "NOUN"],
        relations=["det", "nsubj", "root", "det", "obj:odd"],
        lemmas=["the", subject, verb, "a", target],
    )


TREES = [clause(subject, verb, target) for subject in NOUNS for verb in VERBS for target in NOUNS[:2]]


@pytest.fixture(scope="module")
def parser():
    return treematch.train_parser(TREES, lexicon={"owl": [3, 1]}, lemmas={("geese", "NOUN"): "goose"})


def check_unseen_clause(parser):
    tree = treematch.parse("The owl fears a geese", parser=parser)
    assert tree.heads == (2, 3, 0, 5, 3)
    assert tree.tags == ("DET", "NOUN", "VERB", "DET", "NOUN")
    assert tree.relations == ("det", "nsubj", "root", "det", "obj")
    assert tree.lemmas == ("the", "owl", "fear", "a", "goose")


def test_a_parser_learns_and_survives_saving_and_pickling(parser, tmp_path):
    parser.save(tmp_path / "parser")
    for copy in (parser, treematch.Parser.load(tmp_path / "parser"), pickle.loads(pickle.dumps(parser))):
        check_unseen_clause(copy)
    result = CliRunner().invoke(main, ["parse", "-", "--parser", str(tmp_path / "parser")], input="the hen sees a fox")
    assert "5\tfox\tfox\tNOUN\t_\t_\t3\tobj" in result.stdout


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_format_still_loads(saved, version):
    check_unseen_clause(treematch.Parser.load(saved / f"parser-{version}.safetensors"))


def test_the_seed_decides_the_weights():
    first, again, other = (treematch.train_parser(TREES, seed=seed)._arrays["parser"] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_range_lines_teach_a_segmenter(tmp_path):
    path = tmp_path / "hebrew.conllu"
    pairs = [(verb, noun) for verb in ("לחש", "הלך", "למד") for noun in ("עיר", "ים", "ילד", "כפר")]
    path.write_text("".join(HEBREW.format(verb=verb, noun=noun) for verb, noun in pairs), encoding="utf-8")
    assert treematch.parse("למד לגן", parser=treematch.train_parser(path)).words == ("למד", "ל", "גן")


@pytest.mark.parametrize(
    ("treebank", "options", "cause"),
    [
        ([], {}, "no sentences"),
        ([treematch.Tree.from_heads(["a"], [0])], {}, "tree 0: words, UPOS tags, heads and relations"),
        ([treematch.Tree.from_heads(["a"], [0], tags=["DT"], relations=["root"])], {}, "'DT' is not a UPOS tag"),
        ([3], {}, "item 0 is int"),
        (TREES, {"epochs": 0}, "epochs must be"),
        (TREES, {"lexicon": {"a": [256]}}, "lexicon entry of 'a'"),
        (TREES, {"lemmas": {("a", "DT"): "a"}}, "'DT' is not a UPOS tag"),
    ],
)
def test_refusals(treebank, options, cause):
    with pytest.raises(ValueError, match=cause):
        treematch.train_parser(treebank, **options)


@pytest.mark.parametrize("name", ["tagger", "fine_tags", "lexicon.entries", "lemmas.added", "lemmas.additions"])
def test_a_damaged_file_is_refused(parser, name, tmp_path):
    storage.write(tmp_path / "parser", "parser", 1, {**parser._arrays, name: parser._arrays[name][:0]}, {})
    with pytest.raises(ValueError, match="damaged"):
        treematch.Parser.load(tmp_path / "parser")


def test_evaluation_counts_as_conll_2018_does(parser):
    right = annotated_sentences([clause("cat", "see", "dog")])[0]
    other_head = right._replace(heads=(3, 3, 0, 5, 3), relations=("det", "obl", "root", "det", "obj"))
    assert evaluate([[other_head]], parser) == {"words": 100, "UPOS": 100, "lemmas": 100, "UAS": 80, "LAS": 60}
    fused = right._replace(words=("the", "cat", "sees", "a", "big dog"))
    assert evaluate([[fused]], parser)["words"] == pytest.approx(100 * 2 * 4 / 11)
