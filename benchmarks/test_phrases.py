"""Phrase structure: labelled brackets from given words, beside rules over the dependency parse; and speed."""

import time
from collections import deque

import pytest
from labelled_sets import headlines, msrp
from phrase_treebanks import HTB_MARKS, htb, htb_parser, penn_sample, phrases_of

import treematch
from recipes.common.phrase_rules import phrases_by_rule
from recipes.en.phrases import masc
from treematch.parsing.training.bracket_scores import PENN_PUNCTUATION, bracket_scores

HEADER = ["parser", "precision", "recall", "F1"]


def rows_for(gold, lang, parsers, punctuation=PENN_PUNCTUATION):
    """`parsers` maps a name to the options of `parse_many`. The last row is the rules'."""
    words = [tree.words for tree in gold]
    found = {
        name: phrases_of(treematch.parse_many(words, structure="constituency", **options))
        for name, options in parsers.items()
    }
    found["rules"] = [phrases_by_rule(tree, flat_clauses=lang == "he") for tree in treematch.parse_many(words, lang)]
    return [
        [name, *(round(score, 1) for score in bracket_scores(gold, trees, punctuation))]
        for name, trees in found.items()
    ]


def test_penn_sample(table):
    pytest.importorskip("nltk", reason="needs the nltk extra")
    try:
        gold = penn_sample()
    except LookupError:
        pytest.skip("needs NLTK's treebank corpus, in the folder that NLTK_DATA names")
    rows = rows_for(gold, "en", {"bundled": {"lang": "en"}})
    table(f"Labelled brackets on the Penn Treebank sample's {len(gold):,} trees", HEADER, rows)
    assert rows[0][-1] >= 78


def test_held_out_masc(data, table):
    gold = masc(data, "test")
    rows = rows_for(gold, "en", {"bundled": {"lang": "en"}})
    table(f"Labelled brackets on {len(gold):,} trees of held-out MASC documents", HEADER, rows)
    assert rows[0][-1] >= 75


def test_hebrew_treebank(data, table):
    gold = htb(data, "dev")
    parsers = {"trained on its train": {"parser": htb_parser(data)}, "bundled": {"lang": "he"}}
    rows = rows_for(gold, "he", parsers, HTB_MARKS)
    table(f"Labelled brackets on the Hebrew Treebank's {len(gold):,} dev trees", HEADER, rows)
    assert rows[0][-1] >= 70


def test_the_hebrew_model_follows_its_rules(data, table):
    trees = list(treematch.parse_many([pair[0] for pair in headlines(data)[0]], "he", structure="constituency"))
    by_rule = [phrases_by_rule(tree, flat_clauses=True) for tree in trees]
    agreement = bracket_scores(by_rule, phrases_of(trees), {"PUNCT"}).f1
    table("The bundled Hebrew model against its rules, on headlines", ["F1"], [[f"{agreement:.1f}"]])
    assert agreement >= 90


def test_speed(data, table):
    rows = []
    for name, pairs in ("MSRP test", msrp(data, "test")[0]), ("Hebrew headlines", headlines(data)[0] * 5):
        texts, times = [text for pair in pairs for text in pair], {"dependency": [], "constituency": []}
        for structure in [*times] * 5:
            start = time.process_time()
            deque(treematch.parse_many(texts, structure=structure), 0)
            times[structure].append(time.process_time() - start)
        rows.append([name, round(min(times["constituency"]) / min(times["dependency"]), 2)])
    table("parse_many for constituency, in times that for dependency", ["texts", "ratio"], rows)
    assert all(ratio <= 2.5 for _, ratio in rows)


def test_time_is_near_linear_in_length(data, seconds, table):
    endless = " ".join(first for first, _ in msrp(data, "test")[0]).replace(".", "")
    short, long = (
        seconds(lambda size=size: treematch.parse(endless[:size], structure="constituency"))
        for size in (10_000, 100_000)
    )
    table("Phrases of one text without full stops", ["100,000 characters against 10,000"], [[f"{long / short:.1f}×"]])
    assert long / short < 20
