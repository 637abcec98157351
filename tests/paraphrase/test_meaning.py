"""The bundled models on changes and rewordings."""

import pytest

from treematch import compare


@pytest.mark.parametrize(
    ("a", "b", "kind", "left", "right"),
    [
        ("The gate is locked", "The gate is not locked", "negation", "", "not"),
        ("The fine is 40 euros", "The fine is 400 euros", "number", "40 euros", "400 euros"),
        ("The bank sued the tenant", "The tenant sued the bank", "roles", "bank … tenant", "tenant … bank"),
        ("Prices rose in May", "Prices fell in May", "replaced", "rose", "fell"),
        ("She moved to New York", "She moved to Boston", "name", "New York", "Boston"),
        ("הממשלה אישרה את התקציב", "הממשלה לא אישרה את התקציב", "negation", "", "לא"),
    ],
)
def test_changes_are_caught_and_pointed_at(a, b, kind, left, right):
    found = compare(a, b)
    assert found.label == "different"
    assert [difference[:3] for difference in found.differences] == [(kind, left, right)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The fine is forty euros", "The fine is 40 euros"),
        ("The fine is 1,200 euros", "The fine is 1200 euros"),
        ("The bank sued the tenant", "The tenant was sued by the bank"),
        ("Ann and Bo left on Monday", "On Monday, Bo and Ann left"),
        ("שמונה פצועים בבאר שבע", 'דיווח: 8 פצועים בב"ש'),
        ("הממשלה אישרה את התקציב", "התקציב אושר על ידי הממשלה"),
    ],
)
def test_rewordings_are_accepted(a, b):
    found = compare(a, b)
    assert (found.label, found.differences) == ("paraphrase", ())


def test_an_added_clause_is_partial():
    short, long = "Tata acquires Jaguar", "Tata acquires Jaguar and will cut jobs in Britain"
    added, removed = compare(short, long), compare(long, short)
    assert added.label == removed.label == "partial"
    assert added.differences == (("added", "", "and will cut jobs in Britain", (), (3, 4, 5, 6, 7, 8)),)
    assert [difference[:2] for difference in removed.differences] == [("removed", "and will cut jobs in Britain")]


def test_a_clause_on_each_side_is_partial():
    assert compare("He met the envoy and flew home", "He met the envoy and raised the treaty").label == "partial"


@pytest.mark.parametrize("text", ["a", "?!", "Not now", "42", "שלום", "qzx vvk", "Is it raining? It is."])
def test_equal_texts_are_paraphrases(text):
    found = compare(text, text)
    assert (found.probability, found.differences, found.match.score) == (1, (), 0)
    assert found.alignment == tuple((at, at) for at in range(found.match.trees[0].n_leaves))


def test_unrelated_texts_are_different():
    assert compare("Prices rose in May", "A dog is chasing a ball").label == "different"
    assert compare("הממשלה אישרה את התקציב", "כלב רץ אחרי כדור").label == "different"
