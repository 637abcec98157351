"""The reading of facts against its plain twin."""

from collections import defaultdict
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_facts import read_facts
from sentence_pairs import CASES, Case, pairs_about_facts
from twinned import kernel_facts, plain_texts

from treematch.analysis.facts.rules import rules_of
from treematch.analysis.facts.syntax import Group, Literal, Reference
from treematch.languages import language_of

FILLERS = ["0", "1", "2", "3", "05", "12", "30", "500", "1984", "2031", "1234567890123456", "²", "10⁻³", "A", "X7", "!"]


def check_facts(case):
    batch, language = case.analyzer.analyze(case.sides), case.analyzer.language
    for number, text in enumerate(plain_texts(case)):
        expected = read_facts(text, batch.original(number).text, language)
        assert list(map(vars, kernel_facts(batch.texts, number))) == list(map(vars, expected)), text


@cache
def patterns_by_result(lang):
    patterns = defaultdict(list)
    for rule in rules_of(language_of(lang)):
        patterns[rule.result.partition("(")[0]].append(rule.pattern)
    return patterns


def spelled(element, lang, random, depth=0):
    """Make up words that a pattern may match."""
    match element:
        case Group(alternatives, is_optional) if not is_optional or random.random() < 0.5:
            return "".join(spelled(part, lang, random, depth) for part in random.choice(alternatives))
        case Literal(text, capitals):
            return " " + "".join(letter.upper() if capitals >> at & 1 else letter for at, letter in enumerate(text))
        case Reference(name) if name in patterns_by_result(lang) and depth < 3 and random.random() < 0.8:
            return spelled(random.choice(patterns_by_result(lang)[name]), lang, random, depth + 1)
        case Reference(name):
            words = random.choice(pairs_about_facts(lang))[0].split()
            return " " + random.choice(FILLERS if name in ("digits", "number", "symbol") else words)
    return "\b" if element == "~" else ""


def sentence_from_rules(lang, random):
    results = random.choices(sorted(patterns_by_result(lang)), k=random.randint(1, 4))
    text = "".join(spelled(random.choice(patterns_by_result(lang)[result]), lang, random) for result in results)
    return text.replace("\b ", "").replace("\b", "") + random.choice([" .", "?", " x"])


@settings(max_examples=300)
@given(CASES)
def test_drawn_sentences(case):
    check_facts(case)


@settings(max_examples=1000)
@given(st.sampled_from(["en", "he"]), st.integers(0, 2**32))
def test_sentences_made_from_the_rules(lang, seed):
    check_facts(Case(lang, (sentence_from_rules(lang, Random(seed)),)))


@pytest.mark.parametrize("lang", ["en", "he"])
def test_written_sentences(lang):
    for sides in pairs_about_facts(lang)[::5]:
        check_facts(Case(lang, sides))
