import pickle

import numpy as np
import pytest

from cwembed import storage
from treematch import parse
from treematch.analysis import Lexicon
from treematch.judging import bundled_model
from treematch.languages import all_languages, choose_language, language_of, main_language, register
from treematch.languages.language import read_language

RULES = 'name = "Toy"\n[script]\nname = "Latin"\nletters = "a-z"\n'


@pytest.mark.parametrize(
    ("texts", "code"),
    [(["It rains"], "en"), (["café", "42"], "en"), (["It rains", "The word גשם"], "he"), ([], "en")],
)
def test_the_script_decides(texts, code):
    assert choose_language(texts).code == code


def test_an_unknown_script_or_code_is_refused():
    with pytest.raises(ValueError, match="other than Latin or Hebrew; only English and Hebrew"):
        choose_language(["שלום", "Καλημέρα"])
    with pytest.raises(ValueError, match="lang must be 'en', 'he' or None, got 'fr'"):
        parse("Il pleut", "fr")


def test_the_commonest_language_wins_a_vote():
    english, hebrew = all_languages()
    assert (main_language([english, hebrew, hebrew]), main_language([hebrew, english])) == (hebrew, hebrew)


def test_a_language_travels_as_its_code():
    assert pickle.loads(pickle.dumps(language_of("he"))) is language_of("he")


@pytest.mark.parametrize("code", ["en", "he"])
def test_the_bundled_lexicon_has_the_folders_closed_classes(code):
    def classes(lexicon):
        words = np.array(storage.unpack_words(lexicon.arrays["words"]))
        closed = lexicon.arrays["classes"] > 0
        columns = (lexicon.arrays["classes"], lexicon.arrays["values"], words[lexicon.arrays["groups"]], words)
        return [column[closed].tolist() for column in columns]

    language = language_of(code)
    assert classes(bundled_model(language).extractor.analyzer.lexicon) == classes(Lexicon.for_language(language))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("name = ", "Invalid value"),
        ('name = "Toy"', "the key 'script' is missing"),
        (RULES + '[tokens]\nabreviations = "a"', "abreviations is not a rule"),
        (RULES + '[tokens]\nunits = ["a"]', "units cannot be"),
        (RULES + '[token]\nunits = "a"', "token is not a section or a key"),
        (RULES + '[tokens]\nfinal_forms = "abc"', "final_forms must be"),
        (RULES + '[numbers]\ndecimal_mark = ""', "decimal_mark and group_mark must be"),
        ('also_reads = ["fr"]\n' + RULES, "'fr', which is no registered language"),
        ('direction = "down"\n' + RULES, "direction must be"),
    ],
)
def test_bad_rules_are_named(rules, cause, tmp_path):
    (tmp_path / "language.toml").write_text(rules)
    with pytest.raises(ValueError, match=rf"language\.toml: .*{cause}"):
        read_language(tmp_path, {})


def test_a_code_is_registered_once():
    with pytest.raises(ValueError, match="'en' already"):
        register(language_of("en").folder)
