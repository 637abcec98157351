"""`compare` and `score_pairs` on texts that are longer than a sentence."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch import ParaphraseClassifier, check, compare, mine, score_pairs

CONTEXT = [f"Room {at} was painted in {1990 + at} by a firm from the north." for at in range(20)]
SENTENCES = [
    "The bank sued the tenant.",
    "The tenant was sued by the bank.",
    "The tenant sued the bank.",
    "The fine is 40 euros.",
    "The fine is 400 euros.",
    "Thanks!",
    "Snow closed the road to the village.",
    "The road was closed.",
    "הממשלה אישרה את התקציב.",
]
TEXTS = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=5).map(" ".join)


@pytest.mark.parametrize("count", [1, 3, 20])
@pytest.mark.parametrize("pair", [(0, 1), (0, 2), (3, 4), (6, 7), (0, 6)])
def test_equal_sentences_change_nothing(pair, count):
    alone = [SENTENCES[at] for at in pair]
    texts = [" ".join([*CONTEXT[: count // 2], text, *CONTEXT[count // 2 : count]]) for text in alone]
    found, expected = compare(*texts), compare(*alone)
    assert (found.label, found.probability) == (expected.label, expected.probability)
    assert [one[:3] for one in found.differences] == [one[:3] for one in expected.differences]


def test_positions_and_spans_count_in_the_whole_texts():
    found = compare("It rained. The fine is 40 euros.", "The fine is 400 euros. It rained.")
    (difference,) = found.differences
    assert [found.match.trees[0].words[at] for at in difference.left_positions] == ["40", "euros"]
    assert (difference.left_spans, difference.right_spans) == (((23, 31),), ((12, 21),))
    assert found.match.trees[1].n_leaves == 9 and "<mark>400</mark>" in found.to_html()


@given(TEXTS, TEXTS)
def test_the_measures_agree(a, b):
    found, mirror = compare(a, b), compare(b, a)
    assert (found.probabilities, found.support) == (mirror.probabilities, mirror.support[::-1])
    assert sum(found.probabilities.values()) == pytest.approx(1) and found.probability <= min(found.support)
    assert bool(found.differences) == (found.label != "paraphrase")
    assert score_pairs([(a, b)])[0] == found.probability
    assert score_pairs([(a, b)], measure="support")[0] == found.support[0]
    assert score_pairs([(a, b)], measure="similarity")[0] == found.similarity


def test_an_added_sentence_is_partial_and_supported_one_way():
    found = compare(" ".join(CONTEXT[:5]), " ".join([*CONTEXT[:5], SENTENCES[6]]))
    assert (found.label, list(map(str, found.differences))) == ("partial", [f"added: {SENTENCES[6]}"])
    assert found.support[0] < 0.5 < found.support[1]


def test_greetings_and_order_do_not_count():
    assert (
        compare("Hi Dana! The bank sued the tenant. It rained. Thanks!", "It rained.\n" + SENTENCES[1]).probability
        > 0.5
    )


def test_unrelated_texts_are_different():
    assert compare(" ".join(CONTEXT[:6]), " ".join(SENTENCES[at] for at in (0, 3, 6, 7))).label == "different"


def test_a_translation_is_judged_by_sentence():
    english = "The government approved the budget. The fine is 40 euros."
    assert compare(english, "הממשלה אישרה את התקציב. הקנס הוא 40 אירו.").label == "paraphrase"
    assert compare(english, "הממשלה אישרה את התקציב. הקנס הוא 400 אירו.").differences[0].kind == "number"


def test_only_support_lifts_the_limit(run):
    source = " ".join([*CONTEXT * 100, SENTENCES[0]])
    for long in (source, source[:20_000] + ". " + SENTENCES[0]):
        with pytest.raises(ValueError, match="over the limit"):
            score_pairs([(long, SENTENCES[1])])
        assert score_pairs([(long, SENTENCES[1])], measure="support")[0] == check(long, SENTENCES[1]).probability > 0.5
    table = "source\tclaim\n" + "".join(f"{source}\t{claim}\n" for claim in SENTENCES[1:3])
    scored = run("score", "-", "--measure", "support", "--columns", "source", "claim", input=table).stdout
    csv.field_size_limit(10**6)
    good, bad = csv.DictReader(io.StringIO(scored), delimiter="\t")
    assert float(bad["support"]) < 0.5 < float(good["support"]) and bad["differences"].startswith("roles")


def test_mining_judges_as_compare_does():
    texts = [f"{CONTEXT[0]} {CONTEXT[1]} {sentence}" for sentence in SENTENCES[:5]]
    (found,) = mine(texts)
    assert (found["i"], found["j"]) == (0, 1) and found["probability"] == pytest.approx(compare(*texts[:2]).probability)


def test_a_saved_classifier_still_takes_texts_whole(saved):
    model = ParaphraseClassifier.load(saved / "classifier-combined-en-1.safetensors")
    longer = [f"{CONTEXT[0]} {sentence}" for sentence in SENTENCES[3:5]]
    assert compare(*longer, model=model).probability != compare(*SENTENCES[3:5], model=model).probability
    with pytest.raises(ValueError, match="gives no support"):
        check(*longer, model=model)
