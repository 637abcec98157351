"""What our word vectors add to a CRF tagger, beside the thesis's Tables 6.2 to 6.7."""

import pytest
from own_vectors import own_vectors

from treematch import read_conllu

pytest.importorskip("pycrfsuite")
from tagging import ambiguous_share, tag_and_score, unknown_share

# CRFsuite's default, and a lighter one that makes the tagger without vectors much harder to beat.
PENALTIES = (1.0, 0.1)
THESIS = {
    "en": ["thesis, CoNLL-2000", "92.8 / 87.0", "96.1 / 92.6", "+3.3", "2.0 / 2.4", "32.7"],
    "he": ["thesis, Hebrew Treebank (TB1)", "87.9 / 73.5", "90.0 / 80.4", "+2.1", "27.3 / 27.7", "66.2"],
}
CORPUS_WORDS = {"en": "20M", "he": "9M"}
LEAST_GAIN = {"en": 2.0, "he": 1.5}


def conll_2000():
    corpus = pytest.importorskip("nltk.corpus").conll2000
    try:
        parts = [corpus.tagged_sents(name) for name in ("train.txt", "test.txt")]
    except LookupError:
        pytest.skip("needs NLTK's conll2000 corpus, in the folder that NLTK_DATA names")
    return [[tuple(zip(*sentence, strict=True)) for sentence in part] for part in parts]


def hebrew_treebank(data):
    """Train and dev. The treebank marks restored articles and pronouns with "_", which no text has."""
    parts = (read_conllu(data / f"he/ud_htb/{name}.conllu.gz") for name in ("train", "dev"))
    return [[([word.strip("_") or word for word in tree.words], tree.tags) for tree in part] for part in parts]


@pytest.mark.parametrize("lang", ["en", "he"])
def test_tagging(lang, data, request, table):
    train, test = conll_2000() if lang == "en" else hebrew_treebank(data)
    vectors = own_vectors(data, lang, request.config.cache)
    unknown = f"{unknown_share(train, vectors):.1f} / {unknown_share(test, vectors):.1f}"
    ambiguous = f"{ambiguous_share(train + test):.1f}"
    rows, gains = [], []
    for penalty in PENALTIES:
        without, with_vectors = (tag_and_score(train, test, added, penalty) for added in (None, vectors))
        gains.append(with_vectors[0] - without[0])
        scores = [f"{accuracy:.1f} / {f1:.1f}" for accuracy, f1 in (without, with_vectors)]
        rows.append([f"ours, c2={penalty}", *scores, f"{gains[-1]:+.1f}", unknown, ambiguous])
    table(
        f"tagging, {lang}: accuracy / macro F1; our corpus has {CORPUS_WORDS[lang]} words, the thesis's 131M",
        ["", "without vectors", "with vectors", "gain", "% unknown, train / test", "% ambiguous"],
        [*rows, THESIS[lang]],
    )
    assert gains[0] >= LEAST_GAIN[lang]
