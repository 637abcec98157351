"""An English text against a Hebrew one."""

import pickle

import numpy as np
import pytest

from treematch import cluster, compare, mine, parse, score_pairs

ENGLISH, HEBREW = "The government approved the new budget on Monday.", "הממשלה אישרה את התקציב החדש ביום שני."
TEXTS = [
    ENGLISH,
    "The dog sleeps in the garden.",
    HEBREW,
    "הכלב ישן בגינה.",
    "On Monday the government approved the new budget.",
]


@pytest.mark.parametrize(
    "pair",
    [
        (ENGLISH, HEBREW),
        ("Kowalski visited Toronto last week.", "קובלסקי ביקר בטורונטו בשבוע שעבר."),
        ("The hospital did not pay 3,000 dollars.", "בית החולים לא שילם 3,000 דולר."),
    ],
)
def test_a_translation_is_a_paraphrase(pair):
    found = compare(*pair)
    assert (found.label, found.lang, found.langs) == ("paraphrase", "he", ("en", "he"))
    assert [tree.words for tree in found.match.trees] == [parse(text).words for text in pair]
    assert pickle.loads(pickle.dumps(found)).langs == found.langs
    assert compare(*map(parse, pair)).probability == pytest.approx(found.probability)


@pytest.mark.parametrize(
    ("english", "hebrew", "reason"),
    [
        ("The government did not approve the new budget on Monday.", HEBREW, "not"),
        (ENGLISH, HEBREW.replace("אישרה", "לא אישרה"), "לא"),
        ("The fine is 400 euros.", "הקנס הוא 40 יורו.", "400 euros → 40 יורו"),
        ("Kowalski visited Madrid.", "קובלסקי ביקר בטורונטו.", "Madrid"),
    ],
)
def test_a_mistranslation_is_pointed_at(english, hebrew, reason):
    found = compare(english, hebrew)
    assert found.label == "different"
    assert reason in str(found.differences[0])


def test_other_mixtures_are_read_as_hebrew():
    assert compare(ENGLISH, HEBREW, lang="he").langs == ("he", "he")
    assert compare("He said שלום to all of us", "He greeted all of us").langs == ("he", "he")
    assert compare("קניתי iPhone חדש", "I bought a new iPhone").langs == ("he", "en")


def test_a_batch_may_mix_directions_and_bad_pairs():
    pairs = [(ENGLISH, HEBREW), (TEXTS[3], "word " * 2001), (TEXTS[3], TEXTS[1]), (ENGLISH, TEXTS[4])]
    with pytest.warns(UserWarning, match="skipped 1 of 4"):
        found = score_pairs(pairs, errors="skip")
    np.testing.assert_array_equal(
        found, [np.nan if at == 1 else compare(*pair).probability for at, pair in enumerate(pairs)]
    )


def test_each_text_runs_in_its_own_direction():
    page = compare(ENGLISH, HEBREW).to_html()
    assert page.index('class="tm-text" dir="ltr"') < page.index('class="tm-text" dir="rtl"')


def test_mining_keeps_languages_apart_unless_asked():
    assert mine(TEXTS)[["i", "j"]].tolist() == [(0, 4)]
    found = mine(TEXTS, across_languages=True, workers=2)
    assert set(found[["i", "j"]].tolist()) == {(0, 2), (0, 4), (2, 4), (1, 3)}
    assert found["probability"].tolist() == score_pairs([(TEXTS[i], TEXTS[j]) for i, j, _ in found]).tolist()
    assert cluster(TEXTS, across_languages=True).tolist() == [0, 1, 0, 1, 0]
    assert set(mine(TEXTS[:2], TEXTS[2:4], across_languages=True)[["i", "j"]].tolist()) == {(0, 0), (1, 1)}
    with pytest.raises(ValueError, match="no lang"):
        mine(TEXTS, across_languages=True, lang="he")


def test_the_command_mines_across_languages(run, folder):
    (folder / "texts.txt").write_text("\n".join(TEXTS), encoding="utf-8")
    assert len(run("mine", "texts.txt", "--across-languages").stdout.splitlines()) == 1 + 4
