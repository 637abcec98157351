"""What the bundled parsers make of plain sentences."""

import numpy as np
import pytest

import treematch
from treematch.languages import language_of
from treematch.parsing.batch import batch_from_trees, parse_batch
from treematch.parsing.labels import RELATIONS, UPOS

ENGLISH = language_of("en")


def arcs(tree):
    heads = ("", *tree.words)
    return {
        f"{relation}({heads[head]},{word})".lower()
        for word, head, relation in zip(tree.words, tree.heads, tree.relations, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The bank sued the tenant", "nsubj(sued,bank) obj(sued,tenant)"),
        ("the tenant was sued by the bank", "nsubj:pass(sued,tenant) aux:pass(sued,was) obl:agent(sued,bank)"),
        ("The gate isn't open.", "nsubj(open,gate) cop(open,is) advmod(open,n't)"),
        ("Tata Acquires Jaguar", "nsubj(acquires,tata) obj(acquires,jaguar)"),
        ("Did Ann pick up her keys?", "nsubj(pick,ann) compound:prt(pick,up) nmod:poss(keys,her)"),
        ("A man is playing a guitar.", "nsubj(playing,man) obj(playing,guitar)"),
        ("הממשלה לא אישרה את התקציב", "nsubj(אישרה,ממשלה) advmod(אישרה,לא) obj(אישרה,תקציב)"),
        ("התקציב אושר על ידי הממשלה", "nsubj:pass(אושר,תקציב) obl:agent(אושר,ממשלה)"),
    ],
)
def test_roles(text, expected):
    assert set(expected.split()) <= arcs(treematch.parse(text))


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The mice ate two loaves and were sleeping", "the mouse eat two loaf and be sleep"),
        ("Ann's children googled the companies", "Ann 's child google the company"),
        ("המשטרה עצרה חשודים", "ה משטרה עצר חשוד"),
        ("החברות הגדולות מחפשות עובדים", "ה חברה ה גדול חיפש עובד"),
    ],
)
def test_lemmas(text, lemmas):
    assert " ".join(treematch.parse(text).lemmas) == lemmas


def test_hebrew_tokens_are_written_as_ranges(tmp_path):
    tree = treematch.parse("הלכנו לעיר")
    path = tmp_path / "parse.conllu"
    path.write_text(tree.to_conllu(), encoding="utf-8")
    assert "\n2-3\tלעיר\t" in tree.to_conllu()
    assert next(treematch.read_conllu(path)).words == tree.words == ("הלכנו", "ל", "עיר")


def test_our_own_trees_flatten_as_their_texts_do():
    texts = ["Zoë didn't go. Bo went.", "The cats were fed by Ann"]
    direct = parse_batch(texts, ENGLISH)
    again = batch_from_trees([treematch.parse(text) for text in texts], ENGLISH)
    for name in ("starts", "offsets", "heads", "tags", "relations", "shapes"):
        np.testing.assert_array_equal(getattr(again, name), getattr(direct, name))
    for name in ("key_ids", "lemma_ids"):
        assert [again.keys[at] for at in getattr(again, name)] == [direct.keys[at] for at in getattr(direct, name)]


def test_what_a_tree_lacks_comes_from_the_bundled_parser():
    brackets = treematch.Tree.from_brackets("(S (NP (NNS Dogs)) (VP (VBD chased) (NP (NNS mice))))")
    two_roots = treematch.Tree.from_heads(["rain", "fell", "!"], [2, 0, 0], tags=["X", "VERB", "_"])
    batch = batch_from_trees([brackets, two_roots], ENGLISH)
    assert [UPOS[tag] for tag in batch.tags] == ["NOUN", "VERB", "NOUN", "X", "VERB", "PUNCT"]
    assert batch.heads.tolist() == [2, 0, 2, 2, 0, 2]
    assert [RELATIONS[at] for at in batch.relations[:3]] == ["nsubj", "root", "obj"]
    assert batch.tree(0).lemmas == ("dog", "chase", "mouse")
    with pytest.raises(ValueError, match="no words"):
        batch_from_trees([treematch.Tree([-1])], ENGLISH)


@pytest.mark.parametrize(
    ("clear", "expected"),
    [
        (
            "Bo/PROPN/3/nsubjpass was/AUX/3/auxpass sued/VERB/0/ROOT by/ADP/3/agent Ann/PROPN/4/pobj",
            "nsubj:pass(sued,bo) aux:pass(sued,was) root(,sued) case(ann,by) obl:agent(sued,ann)",
        ),
        (
            "Cups/NOUN/4/nsubj of/ADP/1/prep tea/NOUN/2/pobj are/AUX/0/ROOT not/PART/4/neg hot/ADJ/4/acomp",
            "nsubj(hot,cups) case(tea,of) nmod(cups,tea) cop(hot,are) advmod(hot,not) root(,hot)",
        ),
        (
            "Al/PROPN/5/nsubj Bo/PROPN/1/conj and/CCONJ/2/cc Cy/PROPN/2/conj "
            "are/AUX/0/ROOT in/ADP/5/prep bed/NOUN/6/pobj",
            "nsubj(bed,al) conj(al,bo) cc(cy,and) conj(al,cy) cop(bed,are) case(bed,in) root(,bed)",
        ),
    ],
)
def test_spacys_english_relations_become_universal(clear, expected):
    words, tags, heads, relations = zip(*(word.split("/") for word in clear.split()), strict=True)
    tree = treematch.Tree.from_heads(words, map(int, heads), tags=tags, relations=relations)
    assert arcs(batch_from_trees([tree], ENGLISH).tree(0)) == set(expected.split())


def test_a_spacy_doc_takes_the_same_path():
    text = "The tenant was sued by the bank"
    doc = pytest.importorskip("en_core_web_sm", reason="needs spaCy's small English model").load()(text)
    assert arcs(batch_from_trees([treematch.Tree.from_spacy(doc)], ENGLISH).tree(0)) == arcs(treematch.parse(text))
    assert treematch.best_match(doc, text).score == pytest.approx(0, abs=1e-6)
