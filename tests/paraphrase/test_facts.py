"""What is exact decides the verdict."""

import pickle
import re
import unicodedata
import warnings
from pathlib import Path

import pytest

from treematch import compare, compare_pairs, mine, parse, score_pairs

FACT_KINDS = {"negation", "roles", "number", "name", "modality", "scope", "question"}
# The same forty words or so on both sides, and two harmless wordings of a few.
LEAD_INS = {
    "en": "The board met on the top floor of the old building by the river, heard a long report from the head of the "
    "legal team about the state of the business, and wrote this down after a {short|brief} talk: ",
    "he": "ההנהלה התכנסה בקומה העליונה של הבניין הישן ליד הנהר, שמעה דוח ארוך מראש הצוות המשפטי על מצב העסק, "
    "ורשמה את הדברים האלה {אחרי|לאחר} דיון קצר: ",
}


def both_wordings(template):
    return tuple(re.sub(r"\{(.*?)\|(.*?)\}", rf"\{side}", template) for side in (1, 2))


def cases(*, changed):
    lines = Path(__file__).with_name("facts.txt").read_text(encoding="utf-8").splitlines()
    found = [line.split("\t") for line in lines if not line.startswith("#")]
    return [(kind, template) for kind, template in found if (kind not in ("same", "unsure")) == changed]


def alone_and_in_a_long_text(template):
    lead_in = LEAD_INS["en" if re.search("[a-z]", template) else "he"]
    sentence = template if template.endswith(("?", "}")) and "?" in template else f"{template}."
    return [both_wordings(sentence), both_wordings(lead_in + sentence)]


@pytest.mark.parametrize(("kind", "template"), cases(changed=True))
def test_a_changed_fact_is_named_and_decides(kind, template):
    for pair in alone_and_in_a_long_text(template):
        found = compare(*pair)
        assert found.label == "different", found
        assert kind in [difference.kind for difference in found.differences], found
        assert compare(*pair[::-1]).probability == found.probability


@pytest.mark.parametrize(("kind", "template"), cases(changed=False))
def test_another_wording_of_a_fact_is_no_change(kind, template):
    for pair in alone_and_in_a_long_text(template):
        found = compare(*pair)
        assert not [one for one in found.differences if one.sure or one.kind in FACT_KINDS], found
        assert kind == "unsure" or found.label == "paraphrase", found


@pytest.mark.parametrize(
    ("template", "left", "right"),
    [
        ("It is worth $4.2 {billion|million}.", "$4.2 billion", "$4.2 million"),
        ("The fine is {40|400} euros.", "40 euros", "400 euros"),
        ("Bring {at least|at most} 5 kg.", "at least 5 kg", "at most 5 kg"),
        ("It ends on {4|5} March 2025.", "4 March 2025", "5 March 2025"),
        ("You {must not|need not} pay.", "must not", "need not"),
        ("הריבית ירדה {ל|ב}-4%", "ל-4%", "ב-4%"),
    ],
)
def test_a_difference_shows_the_whole_thing_and_where_it_is(template, left, right):
    texts = both_wordings(template)
    (found,) = compare(*texts).differences
    assert (found.left_text, found.right_text, found.sure) == (left, right, True)
    for text, spans, part in zip(texts, (found.left_spans, found.right_spans), (left, right), strict=True):
        assert spans == ((text.index(part), text.index(part) + len(part)),)
    assert found.to_dict()["left_spans"] == [list(found.left_spans[0])]
    assert len(found) == 5
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_shared_sentences_do_not_hide_a_number():
    context = "The tenant signed the lease. The flat has two rooms. Pets are welcome. "
    found = compare(context + "The fine is 40 euros.", context + "The fine is 400 euros.")
    assert (found.label, list(map(str, found.differences))) == ("different", ["number: 40 euros → 400 euros"])


def test_the_verdict_and_its_reasons_agree(example_pairs):
    pairs = [pair for changed in (True, False) for _, line in cases(changed=changed) for pair in [both_wordings(line)]]
    pairs += [*example_pairs, ("Of the bank", "To a bank"), ("the the", "the"), ("Hi!", "Thanks!")]
    for found, probability in zip(compare_pairs(pairs), score_pairs(pairs), strict=True):
        assert (found.label == "paraphrase") == (not found.differences), found
        assert found.probability == probability


def test_the_match_has_all_the_words_of_a_settled_fact():
    found = compare("Hi, it takes two weeks.", "It takes fourteen (14) days.")
    assert found.probability > 0.9
    assert [len(tree.words) for tree in found.match.trees] == [7, 8]
    assert (3, 1) in found.alignment


def test_a_saved_model_gets_no_veto(saved):
    context = "The tenant signed the lease. The flat has two rooms. Pets are welcome. "
    found = compare(
        context + "It draws 5 mW.", context + "It draws 5 MW.", model=saved / "classifier-combined-en-1.safetensors"
    )
    assert (found.label, list(map(str, found.differences))) == ("paraphrase", ["number: 5 mW → 5 MW"])


@pytest.mark.parametrize(
    "pair",
    [
        ("Der Mieter darf untervermieten.", "Der Mieter darf nicht untervermieten."),
        ("El inquilino puede subarrendar el piso.", "El inquilino no puede subarrendar el piso."),
        ("Le locataire peut sous-louer.", "Le locataire ne peut pas sous-louer."),
    ],
)
def test_another_language_in_latin_letters_gets_a_warning(pair):
    for call in (lambda: compare(*pair), lambda: score_pairs([pair]), lambda: mine(pair)):
        with pytest.warns(UserWarning, match="not seem to be English"):
            call()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        compare(*pair, lang="en")
        compare("Ursula von der Leyen met Charles de Gaulle.", "Vasco da Gama sailed to Rio de la Plata.")


@pytest.mark.parametrize("command", ["score", "evaluate"])
def test_a_closing_line_counts_rows_in_another_language(run, folder, command):
    rows = "text1,text2,label\nDas ist nicht mein Haus.,Das ist mein Haus.,0\nIt rained.,It did rain.,1\n"
    (folder / "pairs.csv").write_text(rows, encoding="utf-8")
    assert "1 row does not seem to be English" in run(command, "pairs.csv").stderr.splitlines()[-1]
    assert "seem" not in run(command, "pairs.csv", "--lang", "en").stderr


@pytest.mark.parametrize(
    ("lang", "template"),
    [
        ("en", "The {co-founder|cofounder} left."),
        ("en", "The co-founder {left|did not leave}."),
        ("en", "It ships on {2029-03-11|2029-03-12}."),
        ("en", "It ships on {2029-03-11|11 March 2029}."),
        ("he", "הממשלה {אישרה|לא אישרה} את התקציב."),
        ("he", "{הילד הלך לבית הספר|לבית הספר הלך הילד}."),
    ],
)
def test_a_spacy_doc_gets_the_verdict_of_its_text(lang, template):
    nlp = pytest.importorskip("spacy", reason="needs the spacy extra").blank(lang)
    texts = both_wordings(template)
    docs = [nlp(text) for text in texts]
    found, expected = compare(*docs), compare(*texts)
    assert found.probabilities == expected.probabilities
    assert score_pairs([docs])[0] == expected.probability
    assert list(map(str, found.differences)) == list(map(str, expected.differences))
    assert found.match.trees[1].words == tuple(token.text for token in docs[1])
    for difference in found.differences:
        assert docs[1][difference.right_positions[0] : difference.right_positions[-1] + 1].text == difference.right_text


def test_a_citation_ends_no_sentence():
    assert "al." in parse("Kim et al. (2019) measured the depth.").words


def test_a_pile_of_combining_marks_is_read_in_parts(monkeypatch):
    """Sorting the marks of one word takes quadratic time."""
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    assert compare("It is a" + "\u0301\u0316" * 49_000, "It is a cat").label != "paraphrase"
    assert 0 < max(lengths) <= 1000
