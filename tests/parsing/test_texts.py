"""What the functions on texts accept, refuse and return."""

import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import cwembed
import treematch

BLANKS = ["", " \n", "\u200f", None, float("nan"), pd.NA]


@pytest.mark.parametrize("blank", BLANKS)
def test_blank_text_is_refused(blank):
    with pytest.raises(ValueError, match="blank"):
        treematch.parse(blank)
    with pytest.raises(ValueError, match="blank"):
        treematch.best_match("sun", blank)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a " * 50_001, {}, "100,002 characters, over the limit of 100,000"),
        (["a"] * 50_001, {}, "over the limit"),
        (["It rained.", "We left."], {}, "parse_many"),
        (["a", " "], {}, "word 1 is blank"),
        (["a", 1], {}, "word 1 is int"),
        ([], {}, "blank"),
        (b"sun", {}, "got bytes"),
        ("Привет, мир", {}, "script"),
        ("sun", {"lang": "fr"}, "lang must be"),
        ("sun", {"parser": "en"}, "parser must"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        treematch.parse(text, **options)


def test_a_list_of_words_is_kept_one_for_one():
    words = ["Don't", "-LRB-", "well-known", "לעיר", "."]
    tree = treematch.parse(words)
    assert tree.words == tuple(words)
    assert tree.offsets is None


def test_parse_many_equals_parse_whatever_the_workers():
    texts = ["The cat sat.", "החתול ישב", ["Dogs", "bark"]] * 400
    wanted = [treematch.parse(text).to_conllu() for text in texts[:3]] * 400
    for given, workers in ((texts, 1), (iter(texts), 3), (pd.Series(texts, index=range(1200, 0, -1)), -1)):
        assert [tree.to_conllu() for tree in treematch.parse_many(given, workers=workers)] == wanted


def test_parse_many_is_lazy():
    assert next(treematch.parse_many(itertools.repeat("It rained"), workers=2)).words == ("It", "rained")


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ("one text", {}, "use parse"),
        (pd.DataFrame({"text": ["a"], "id": [1]}), {}, "one column"),
        (["a"], {"errors": "ignore"}, "errors must be"),
        (["a"], {"workers": 0}, "workers must be"),
    ],
)
def test_parse_many_refuses_before_it_is_read(texts, options, cause):
    with pytest.raises(ValueError, match=cause):
        treematch.parse_many(texts, **options)


def test_bad_texts_are_named_or_skipped():
    texts = ["sun"] * 600 + [None, "moon", 7]
    with pytest.raises(ValueError, match="text 600: the text is blank"):
        list(treematch.parse_many(texts))
    with pytest.warns(UserWarning, match="skipped 2 of 603 texts") as caught:
        trees = list(treematch.parse_many(texts, errors="skip"))
    assert len(caught) == 1
    assert [tree and tree.words for tree in trees[599:]] == [("sun",), None, ("moon",), None]


def test_bad_pairs_are_named_or_skipped():
    pairs = [("sun", "sun"), ("sun", None), "ab", ("a " * 3000, "a"), ("ירח", "ירח")]
    with pytest.raises(ValueError, match="pair 1: the text is blank"):
        treematch.best_matches(pairs)
    with pytest.warns(UserWarning, match="skipped 3 of 5 pairs"):
        matches = treematch.best_matches(pairs, errors="skip", workers=2)
    assert [match and match.score for match in matches] == [0, None, None, None, 0]


def test_texts_match_as_their_parses_do():
    pairs = [("The cat sat down", "A dog lay down"), ("הילד הלך לעיר", "הנער נסע לכפר")]
    wanted = [treematch.best_match(*map(treematch.parse, pair)).score for pair in pairs]
    assert [match.score for match in treematch.best_matches(np.array(pairs))] == wanted
    assert treematch.best_match(treematch.parse(pairs[0][0]), pairs[0][1]).score == wanted[0]
    with pytest.raises(ValueError, match="one tree has vectors"):
        treematch.best_match(treematch.encode(treematch.parse("sun")), "sun")


def test_the_language_is_chosen_once_for_a_pair():
    chosen = treematch.best_match("Google 5", "גוגל 5").score
    assert chosen == treematch.best_match("Google 5", "גוגל 5", lang="he").score
    assert chosen != treematch.best_match("Google 5", "גוגל 5", lang="en").score


def test_another_script_needs_an_encoder_and_gets_a_balanced_tree():
    texts = "кот спит дома тихо", "тихо дома спит кот"
    with pytest.raises(ValueError, match="own encoder"):
        treematch.best_match(*texts)
    match = treematch.best_match(*texts, encoder=cwembed.Vectors(texts[0].split(), np.eye(4)))
    assert match.score == 0
    assert match.trees[0].parents.tolist() == [4, 4, 5, 5, 6, 6, -1]
    assert match.trees[0].heads is None


def test_importing_loads_no_parser():
    code = "import treematch; assert not treematch.parsing.model.bundled_parser.cache_info().currsize"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
