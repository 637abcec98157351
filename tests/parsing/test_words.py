"""How texts are split into words and sentences."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treematch
from cwembed import normal_form
from treematch._base.texts import is_blank
from treematch.languages import language_of
from treematch.parsing.batch import parse_batch
from treematch.parsing.labels import RELATIONS, SHAPES


def words(text, lang=None):
    return " ".join(treematch.parse(text, lang).words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't think she'd've gone.", "I do n't think she 'd 've gone ."),
        ("We cannot, won't and can't.", "We can not , wo n't and ca n't ."),
        ("The boys' dog met O'Brien's cat", "The boys ' dog met O'Brien 's cat"),
        ("a well-known anti-war e-mail", "a well - known anti-war e-mail"),
        ("It cost $1,200.50 (or 3.5%)...", "It cost $ 1,200.50 ( or 3.5 % ) ..."),
        ("Dr. J. Smith left the U.S. at 5pm", "Dr. J. Smith left the U.S. at 5 pm"),
        ("No. 1 said no.", "No. 1 said no ."),
        ("pages 10-15, on 2015-03-04 at 10:30", "pages 10 - 15 , on 2015-03-04 at 10:30"),
        ("See https://a.org/x_(y)?z=1, or (www.b.com).", "See https://a.org/x_(y)?z=1 , or ( www.b.com ) ."),
        ("Mail a.b+c@d-e.org.", "Mail a.b+c@d-e.org ."),
        ("It ended.Then AT&T won in the '90s :)", "It ended . Then AT&T won in the '90s :)"),
        ("do n't say -LRB- it 's -RRB- U.S. .", "do n't say ( it 's ) U.S. ."),
        ("ok👍🏽👨‍👩‍👧🇮🇱🇫🇷", "ok 👍🏽 👨‍👩‍👧 🇮🇱 🇫🇷"),
        ("בית־ספר חדש", "בית ־ ספר חדש"),
        ("וכשהממשלה אישרה את התקציב שלנו", "ו כש ה ממשלה אישרה את ה תקציב של נו"),
        ('דיווח: 8 פצועים בארה"ב', 'דיווח : 8 פצועים ב ארה"ב'),
        ('הוא הגיע ל"מקום אחר" ב-2015', 'הוא הגיע ל " מקום אחר " ב - 2015'),
        ("פרופ' ג'ונס אמר 'שלום' וצחק", "פרופ' ג'ונס אמר ' שלום ' ו צחק"),
    ],
)
def test_words_follow_the_ud_conventions(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "word",
    ["https://example.org/a?b=c", "ann@example.org", "3.5", "1,200", "U.S.", "😀", "❤️", "יֶלֶד", "עו״ד", 'עו"ד'],
)
def test_one_word_each(word):
    assert treematch.parse(word).words == (word,)
    assert word in treematch.parse(f"( {word} )").words


def test_a_first_letter_is_not_always_a_prefix():
    assert words("הילד אכל בצל") == "ה ילד אכל בצל"
    assert words("הוא בנה בית בכפר") == "הוא בנה בית ב כפר"


def test_a_token_is_split_by_its_context():
    assert words("הוא עמד על במה גדולה") == "הוא עמד על במה גדולה"
    assert words("במה מדובר?") == "ב מה מדובר ?"


@pytest.mark.parametrize(
    ("plain", "variant"),
    [
        ("I don't know", "I don’t know"),
        ("a café in Zürich", unicodedata.normalize("NFD", "a café in Zürich")),
        ("ten green bottles", "ten\u00a0green\u2009bottles"),
        ('He said "no" - twice...', "He said “no” – twice…"),
        ('He said "no" (twice)', "He said `` no '' -LRB- twice -RRB-"),
        ("the final office", "the ﬁnal oﬃce"),
        ("a hyphenated word", "\ufeffa hy\u00adphenated word\u200e"),
        ("ילד", "יֶלֶד"),
        ("הילד הלך לבית הספר", "הַיֶּלֶד הָלַךְ לְבֵית הַסֵּפֶר"),
        ('עו"ד', "עו״ד"),
        ("בית-ספר חדש", "בית־ספר חדש"),
        ("הממשלה אישרה 3 חוקים.", "\u200fה\u200fממשלה אישרה \u200e3\u200f חוקים\u200f."),
    ],
)
def test_spelling_variants_get_the_same_parse_and_score(plain, variant):
    left, right = treematch.parse(plain), treematch.parse(variant)
    assert [*map(normal_form, left.words)] == [*map(normal_form, right.words)]
    assert (left.heads, left.tags, left.relations) == (right.heads, right.tags, right.relations)
    assert treematch.best_match(plain, variant).score == 0


def test_an_acronym_is_not_the_word_of_its_letters():
    assert treematch.best_match('עו"ד', "עוד").score > 0.5


def test_unknown_words_are_alike_only_if_equal():
    assert 0 < treematch.best_match("qzx vvk", "sun").score < 10
    assert treematch.best_match("qzx", "vvk").score > 1
    assert treematch.best_match("qzx", "qzx").score == 0


def test_offsets_point_into_the_text_as_given():
    text = "\u200f  וְהַיֶּלֶד\u200f הלך"
    tree = treematch.parse(text)
    assert [text[start:end] for start, end in tree.offsets] == list(tree.words) == ["וְ", "הַ", "יֶּלֶד", "הלך"]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It rained. We left! did you?", 3),
        ('He said "Go." She went.', 2),
        ('"Why?" she asked.', 1),
        ("Mr. Smith of Acme Inc. met U.S. Senate staff.", 1),
        ("He moved to the U.S. She stayed.", 2),
        ("Wait... what", 1),
        ("A title\r\n\r\nIts first\r\nline", 2),
        ("ירד גשם. הלכנו הביתה.", 2),
    ],
)
def test_sentences(text, sentences):
    batch = parse_batch([text], language_of("en" if text.isascii() else "he"))
    assert len(batch.sentence_starts) == sentences + 1


def test_later_sentences_hang_from_the_first():
    tree = treematch.parse("It rained. We left. They stayed.")
    assert [(tree.heads[at], tree.relations[at]) for at in (1, 4, 7)] == [(0, "root"), *[(2, "parataxis")] * 2]


def test_shapes():
    batch = parse_batch(["one Two USA 4x ?", "בית"], language_of("en"))
    assert [SHAPES[shape] for shape in batch.shapes] == ["lower", "capitalized", "upper", "digit", "other", "lower"]


AWKWARD = [*" \n.,'\"`-:/@&()?1aInst", "ה", "ו", "ב", "ם", "ָ", "\u200d", "\u0301", "…", "ﬆ", "ﭏ", "🇮", "\ud800"]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from([*AWKWARD, "-LRB-", "www.", "n't"]), max_size=30).map("".join))


@settings(max_examples=600)
@given(st.lists(TEXTS, max_size=4), st.sampled_from(["en", "he"]))
def test_any_text_gives_a_tree_whose_offsets_cover_it(texts, lang):
    batch = parse_batch(texts, language_of(lang))
    assert len(set(batch.keys)) == len(batch.keys)
    for at, text in enumerate(texts):
        span = slice(*batch.starts[at : at + 2])
        assert (span.start == span.stop) == is_blank(text)
        if is_blank(text):
            continue
        tree = batch.tree(at)
        edges = [0, *(edge for offsets in tree.offsets for edge in offsets), len(text)]
        assert edges == sorted(edges)
        assert all(start < end for start, end in tree.offsets)
        assert all(is_blank(text[end:start]) for end, start in zip(edges[::2], edges[1::2], strict=True))
        assert treematch.Tree.from_heads(tree.words, tree.heads).parents.tolist() == tree.parents.tolist()
        assert [name == "root" for name in tree.relations] == [head == 0 for head in tree.heads]
        assert tree.heads.count(0) == 1
        assert set(tree.relations) <= set(RELATIONS)
        assert tree.heads == treematch.parse(text, lang).heads


@given(st.text(st.characters(exclude_characters="`'‘’‚‛′‵ʼʹ´׳‹›-"), min_size=1))
def test_keys_are_normal_forms(text):
    batch = parse_batch([text], language_of("he"))
    assert [batch.keys[key] for key in batch.key_ids] == [normal_form(text[start:end]) for start, end in batch.offsets]


@pytest.mark.parametrize("piece", ["a", "a ", "a.", "a-", "1,", "(", "ו", "ובבית ", "www.", "a@", ". ", "'"])
def test_the_longest_texts_parse(piece):
    tree = treematch.parse(piece * (100_000 // len(piece)), "he")
    assert tree.heads.count(0) == 1
    assert tree.offsets[-1][1] > 99_990
