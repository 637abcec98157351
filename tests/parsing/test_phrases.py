"""Phrase structure, as users ask for it and train it."""

import gzip
import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cwembed import storage
from treematch import ParaphraseClassifier, Parser, Tree, best_match, best_matches, parse, parse_many, train_parser
from treematch.languages import language_of
from treematch.parsing.model import bundled_parser
from treematch.parsing.phrases import PhraseModel
from treematch.parsing.training.bracket_scores import bracket_scores
from treematch.trees.tree import annotations_of

NOUNS, VERBS = ["cat", "dog", "fox", "hen", "cow"], ["sees", "fears", "helps"]
# Labels and a shape that no bundled model has.
TREEBANK = [
    f"( (CL (ACT (ARG-SBJ-1 (D the) (N {subject})) (V {verb})) (ARG=2 (D a) (N {target})) (ARG (-NONE- *))) )"
    for subject, verb, target in product(NOUNS, VERBS, NOUNS[:2])
]
UNSEEN = "(CL (ACT (ARG (DET the) (NOUN owl)) (VERB fears)) (ARG (DET a) (NOUN goat)))"
TEXT, REWORDED = "The bank sued the tenant in May.", "In May, the tenant was sued by the bank."


def phrases(text, lang=None, **options):
    return parse(text, lang, structure="constituency", **options)


def unseen(parser):
    return phrases("the owl fears a goat", parser=parser).to_brackets()


@pytest.fixture(scope="module")
def parser():
    return train_parser(map(Tree.from_brackets, TREEBANK))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (REWORDED, "(S (PP In (NP May)) , (NP the tenant) (VP was (VP sued (PP by (NP the bank)))) .)"),
        ("She wants to leave.", "(S (NP She) (VP wants (S (VP to (VP leave)))) .)"),
        ("It rained. We left.", "(S (S (NP It) (VP rained) .) (S (NP We) (VP left) .))"),
        ("הממשלה אישרה את התקציב החדש", "(S (NP ה ממשלה) (VP אישרה) (PP את (NP (NP ה תקציב) (ADJP ה חדש))))"),
    ],
)
def test_the_bundled_models_label_phrases(text, expected):
    tree = phrases(text)
    written = tree.to_brackets()
    for tag, word in zip(tree.tags, tree.words, strict=True):
        written = written.replace(f"({tag} {word})", word)
    assert written == expected


PIECES = ["the", "dog", "Bit", "and", ".", ",", "(", ")", "?", "-LRB-", "a\\/b", "\n\n", "לעיר", "הלכנו", "😀", "3.5"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: " ".join(["so", *pieces])))
def test_the_tree_is_its_brackets_binarised_and_keeps_the_dependency_parse(text):
    tree, plain = phrases(text), parse(text)
    again = Tree.from_brackets(tree.to_brackets())
    assert (again.words, again.tags, again.parents.tolist()) == (tree.words, tree.tags, tree.parents.tolist())
    assert tree.n_nodes == 2 * tree.n_leaves - 1
    assert (tree.to_conllu(), tree.offsets) == (plain.to_conllu(), plain.offsets)
    assert pickle.loads(pickle.dumps(tree)).to_brackets() == tree.to_brackets()


def test_a_result_does_not_depend_on_the_batch_or_the_workers():
    texts = [TEXT, "ירד גשם.", ["Dogs", "bark"], "Yes", REWORDED] * 150
    found = [tree.to_brackets() for tree in parse_many(texts, structure="constituency", workers=2)]
    assert found == [phrases(text).to_brackets() for text in texts[:5]] * 150
    with pytest.warns(UserWarning, match="1"):
        assert list(parse_many([" "], structure="constituency", errors="skip")) == [None]


@pytest.mark.parametrize("text", ["of the " * 7000, "( " * 20_000, "Go. " * 10_000], ids=len)
def test_a_long_text_is_one_tree(text):
    tree = phrases(text)
    assert Tree.from_brackets(tree.to_brackets()).words == tree.words


def test_the_model_is_loaded_only_for_those_who_ask():
    code = """
import sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
import treematch
treematch.best_match("a cat", "a dog")
assert not [name for name in opened if name.endswith("phrases.safetensors")]
treematch.parse("a cat", structure="constituency")
assert [name for name in opened if name.endswith("phrases.safetensors")]
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert all(language_of(code).phrases_path.stat().st_size <= 5_000_000 for code in ("en", "he"))


def test_matching_takes_the_structure():
    expected = best_match(phrases(TEXT), phrases(REWORDED))
    for match in (
        best_match(TEXT, REWORDED, structure="constituency"),
        best_match(phrases(TEXT), REWORDED, structure="constituency"),
        *best_matches([(TEXT, REWORDED)], structure="constituency"),
    ):
        assert match.score == expected.score != best_match(TEXT, REWORDED).score
        assert match.trees[1].to_brackets() == phrases(REWORDED).to_brackets()


@pytest.mark.parametrize("structure", ["phrases", None, ["constituency"]])
def test_another_structure_is_refused_at_once(structure):
    for call in (
        lambda: parse("a", structure=structure),
        lambda: parse_many([], structure=structure),
        lambda: best_match("a", "b", structure=structure),
        lambda: best_matches([], structure=structure),
        lambda: ParaphraseClassifier("tree-match", structure=structure).fit([("a", "b"), ("a", "a")], [0, 1]),
    ):
        with pytest.raises(ValueError, match="structure must be 'dependency' or 'constituency'"):
            call()


def test_the_commands_take_the_structure(run):
    lines = f"{TEXT}\n\nגשם (קל) ירד.\n"
    written = run("parse", "-", "--structure", "constituency", input=lines).stdout.splitlines()
    assert written == [phrases(text).to_brackets() for text in lines.split("\n\n")]
    shown = run("match", TEXT, REWORDED, "--structure", "constituency").stdout
    assert shown == f"{best_match(TEXT, REWORDED, structure='constituency')}\n"
    run("match", "--trees", "a", "b", "--structure", "constituency", fails="--structure is for texts")
    run("train", "pairs.csv", "-o", "model", "--structure", "constituency", fails="constituency is for tree-match")
    run("train", "pairs.csv", "-o", "model", "--structure", "constituency", "--method", "tree-match")
    assert ParaphraseClassifier.load("model").structure == "constituency"


def test_nltk_reads_the_brackets():
    nltk = pytest.importorskip("nltk", reason="needs the nltk extra")
    tree = phrases("Prices (in euros) fell :) twice.")
    assert Tree.from_nltk(nltk.Tree.fromstring(tree.to_brackets())).words == tree.words
    assert unseen(train_parser(map(nltk.Tree.fromstring, TREEBANK))) == UNSEEN


def test_a_parser_learns_phrases_and_survives_saving_and_pickling(parser, tmp_path, run):
    parser.save(tmp_path / "parser")
    for copy in (parser, Parser.load(tmp_path / "parser"), pickle.loads(pickle.dumps(parser))):
        assert unseen(copy) == UNSEEN
        assert parse(TEXT, parser=copy).to_conllu() == parse(TEXT).to_conllu()
    result = run("parse", "-", "--parser", "parser", "--structure", "constituency", input="the owl fears a goat")
    assert result.stdout == UNSEEN + "\n"


def test_files_of_both_kinds_teach_one_parser(tmp_path):
    clauses = [parse(Tree.from_brackets(text).words) for text in TREEBANK]
    (tmp_path / "a.conllu").write_text("".join(tree.to_conllu() for tree in clauses), encoding="utf-8")
    spread = "\ufeff\r\n" + "\r\n".join(TREEBANK).replace(" (", "\r\n\t(")
    (tmp_path / "b.mrg.gz").write_bytes(gzip.compress(spread.encode()))
    parser = train_parser([tmp_path / "a.conllu", tmp_path / "b.mrg.gz"])
    assert unseen(parser) == UNSEEN
    assert len(parser._arrays["parser"]) < 10_000


def test_brackets_alone_build_on_the_bundled_parser_of_their_language():
    parser = train_parser([Tree.from_brackets("(A (B ה ילד) (C הלך ל עיר))")] * 3)
    assert parser._arrays["parser"] is bundled_parser(language_of("he"))._arrays["parser"]
    assert "phrases.tagger" not in parser._arrays
    written = phrases("הילד הלך לעיר", parser=parser).to_brackets()
    assert written == "(A (B (DET ה) (NOUN ילד)) (C (VERB הלך) (ADP ל) (NOUN עיר)))"


def test_only_the_commonest_labels_and_tags_are_kept():
    trees = [Tree.from_brackets(f"(S (L{at} (T{at} a) (T b)) (T c))") for at in [*range(60), 59]]
    labels = train_parser(trees, epochs=1)._phrases.labels
    assert len(labels) == 31 and labels[:2] == ["S", "L59"]


def test_the_seed_decides_the_weights():
    trees = list(map(Tree.from_brackets, TREEBANK))
    first, again, other = (train_parser(trees, seed=seed, epochs=2)._phrases.arrays["weights"] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("(S (a b)\n(S (a b))", {}, "trees.txt, line 1: unbalanced"),
        ("(NN cat) (ROOT (a b) (c d))", {}, "no labelled phrase"),
        ("(S" + " (a b)" * 201 + ")", {}, "every bracketed tree of the treebank has over 200 words"),
        ("(S (a b))", {"lexicon": {"b": [1]}}, "has only brackets"),
    ],
)
def test_refusals_in_training(text, options, cause, tmp_path):
    (tmp_path / "trees.txt").write_text(text)
    with pytest.raises(ValueError, match=cause):
        train_parser(tmp_path / "trees.txt", **options)


def test_a_parser_that_learned_no_phrases_says_so(saved):
    with pytest.raises(ValueError, match="has not learned phrase structure"):
        parse_many([], parser=Parser.load(saved / "parser-3.safetensors"), structure="constituency")


def test_the_saved_formats_still_load(saved):
    parser = Parser.load(saved / "parser-4.safetensors")
    assert unseen(parser) == UNSEEN
    alone = PhraseModel.load(saved / "phrases-1.safetensors")
    assert unseen(Parser(parser._arrays | storage.nested("phrases", alone.arrays))) == UNSEEN


@pytest.mark.parametrize("name", ["weights", "labels", "beam", "lead", "reads_words", "tagger", "tags"])
def test_a_damaged_file_is_refused(saved, name, tmp_path):
    arrays = Parser.load(saved / "parser-4.safetensors")._arrays
    storage.write(tmp_path / "parser", "parser", 1, arrays | {f"phrases.{name}": arrays[f"phrases.{name}"][:0]}, {})
    with pytest.raises(ValueError, match="damaged"):
        Parser.load(tmp_path / "parser")


def test_scores_count_as_evalb_does():
    def scores(gold, found):
        return bracket_scores(*([annotations_of(Tree.from_brackets(text)).phrases] for text in (gold, found)))

    gold = "(TOP (S (NP-SBJ (N a)) (VP (V b) (PRT (P c)) (NP (-NONE- *))) (X (. .))))"
    assert scores(gold, "(S (NP (N a)) (VP (V b) (ADVP (P c) (PUNCT .))))") == (100, 100, 100)
    assert scores(gold, "(S (NP (NP (N a))) (V b) (NP (P c)) (PUNCT .))") == (50, 50, 50)
    assert scores(gold, "(S (N a) (V b) (P c) (PUNCT .))") == (100, 25, 40)
