"""The analysis against its plain twin."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from plain_analysis import text_vector
from plain_hashes import FLAGS, concept_code, role_code
from plain_lexicon import plain_lexicon
from sentence_pairs import CASES, cases_with_usual_settings, fixed_cases, lowered
from twinned import plain_texts

from treematch.analysis import Weighting, WordClass


def position(word):
    return word.at if word else -1


def as_kernel_has_it(word, lexicon):
    return {
        "word_class": WordClass[word.word_class],
        "flags": sum(1 << FLAGS.index(flag) for flag in word.flags),
        "concept": concept_code(word.concept),
        "value": pytest.approx(word.value, rel=0, abs=0, nan_ok=True),
        "weight": pytest.approx(word.weight, rel=2e-6),
        "slots": tuple((role_code(role), position(governor)) for role, governor in (word.slot, word.relative_slot)),
        "phrase": lexicon.ids[word.phrase] if word.phrase else -1,
        "cluster": position(word.cluster),
        "marker": position(word.marker),
        "target": position(word.target),
    }


def check_analysis(case):
    found, lexicon = case.analyzer.analyze(case.sides).texts, plain_lexicon(case.analyzer.lexicon)
    texts = plain_texts(case)
    for number, text in enumerate(texts):
        for word, twin in zip(found.words(number), text, strict=True):
            assert word._asdict() == as_kernel_has_it(twin, lexicon), (twin, text)
    np.testing.assert_allclose(found.vectors(), [text_vector(text) for text in texts], atol=2e-6)


@settings(max_examples=500)
@given(CASES)
def test_drawn_sentences(case):
    check_analysis(case)


@pytest.mark.parametrize("lang", ["en", "he"])
def test_fixed_sentences(lang):
    for case in fixed_cases(lang):
        check_analysis(case)


@pytest.mark.parametrize("name", Weighting._fields)
def test_each_weight_is_read_from_the_record(name):
    def marks(case):
        return [(word.flags, word.weight) for word in case.analyzer.analyze(case.sides).texts.words(0)]

    changed = ((case, replace(case, weighting=lowered(Weighting(), name))) for case in cases_with_usual_settings())
    check_analysis(next(case for usual, case in changed if marks(case) != marks(usual)))
