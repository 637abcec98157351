"""The bundled parsers' accuracy and speed, and the Hebrew word vectors."""

import subprocess
import sys
import time
from collections import deque

import numpy as np
import pytest
from htb import as_written
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import treematch
from treematch._base.parallel import chunked
from treematch.languages import language_of, word_vectors
from treematch.parsing.batch import parse_batch
from treematch.parsing.training.evaluation import MEASURES, evaluate
from treematch.parsing.training.treebank import annotated_sentences

# The file, its language, and the least words, UPOS and UAS.
TEST_SETS = {
    "EWT test": ("en/ud_ewt/en_ewt-ud-test", "en", (98.5, 93, 80.5)),
    "IAHLTwiki test": ("he/ud_iahltwiki/test", "he", (91, 84, 64)),
    "IAHLTknesset test": ("he/ud_iahltknesset/test", "he", (91, 84, 64)),
}


def tab_rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8-sig").splitlines()]


def paragraphs(sentences):
    """Group sentences by the treebank's paragraph and document marks, or else by ten."""
    groups = []
    for sentence in sentences:
        if not groups or any(line.startswith(("# newpar", "# newdoc")) for line in sentence.notes.comments):
            groups.append([])
        groups[-1].append(sentence)
    return groups if len(groups) > 1 else list(chunked(sentences, 10))


@pytest.fixture(scope="module")
def msrp(data):
    return [text for row in tab_rows(data / "en/msrp/msr_paraphrase_test.txt")[1:] for text in row[3:]]


def test_accuracy_from_raw_text(data, table):
    rows, missed = [], []

    def measure(name, unit, passages, lang):
        scores = evaluate(passages, language_of(lang))
        rows.append([name, unit, *(f"{score:.1f}" for score in scores.values())])
        return scores["words"], scores["UPOS"], scores["UAS"]

    for name, (path, lang, least) in TEST_SETS.items():
        sentences = annotated_sentences(data / f"{path}.conllu.gz")
        for unit, passages in (("paragraphs", paragraphs(sentences)), ("sentences", list(chunked(sentences, 1)))):
            missed += [name] * bool(np.less(measure(name, unit, passages, lang), least).any())
        if lang == "en":
            lowered = [[item._replace(words=tuple(map(str.lower, item.words)))] for item in sentences]
            measure(name, "sentences, lower-cased", lowered, lang)
    news = [as_written(sentence) for sentence in annotated_sentences(data / "he/ud_htb/dev.conllu.gz")]
    measure(f"HTB dev ({len(news) - news.count(None)} of {len(news)})", "sentences", [[s] for s in news if s], "he")
    table("F1 from raw text", ["test set", "given as", *MEASURES], rows)
    assert not missed


def test_speed_against_spacy(msrp, seconds, table):
    nlp = pytest.importorskip("en_core_web_sm").load(exclude=["ner", "lemmatizer"])
    times = {
        "spaCy en_core_web_sm": seconds(lambda: deque(nlp.pipe(msrp), 0), rounds=1),
        "parse_many": seconds(lambda: deque(treematch.parse_many(msrp), 0)),
        "without making Trees": seconds(
            lambda: [parse_batch(chunk, language_of("en")) for chunk in chunked(msrp, 256)]
        ),
    }
    slowest = times["spaCy en_core_web_sm"]
    rows = [[name, f"{took / len(msrp) * 1e6:,.0f}", f"{slowest / took:.0f}×"] for name, took in times.items()]
    table("Parsing MSRP sentences on one core", ["", "µs a sentence", "against spaCy"], rows)
    assert slowest / times["parse_many"] >= 10


def test_two_workers(msrp, seconds, table):
    one, two = (
        seconds(lambda workers=workers: deque(treematch.parse_many(msrp * 5, workers=workers), 0), wall=True)
        for workers in (1, 2)
    )
    table("parse_many on two workers", ["speed-up"], [[f"{one / two:.2f}×"]])
    assert one / two > 1.5


def test_time_is_near_linear_in_length(msrp, seconds, table):
    endless = " ".join(msrp).replace(".", "")
    short, long = (seconds(lambda size=size: treematch.parse(endless[:size])) for size in (10_000, 100_000))
    table("One text without full stops", ["100,000 characters against 10,000"], [[f"{long / short:.1f}×"]])
    assert long / short < 20


def test_first_result(table):
    programs = {
        "import numpy, scipy.linalg": "import numpy, scipy.linalg",
        "English best_match": "import treematch; treematch.best_match('A cat sat', 'The dog lay')",
        "Hebrew best_match": "import treematch; treematch.best_match('החתול ישב', 'הכלב שכב')",
    }
    times = dict.fromkeys(programs, np.inf)
    for name, code in [*programs.items()] * 5:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True)
        times[name] = min(times[name], time.perf_counter() - start)
    base = times["import numpy, scipy.linalg"]
    rows = [[name, f"{took * 1000:.0f}", f"{took / base:.2f}×"] for name, took in times.items()]
    table("From starting Python to the first result", ["", "ms", "ratio"], rows)
    assert max(times.values()) / base <= 3


def test_hebrew_vectors(data, table):
    pairs = tab_rows(data / "he/simlex/simlex999.tsv")[1:]
    left, right = (word_vectors(language_of("he")).lookup([row[side] for row in pairs]) for side in (0, 1))
    cosines = (left * right).sum(axis=1) / np.linalg.norm(left, axis=1) / np.linalg.norm(right, axis=1)
    simlex = spearmanr(cosines, [float(row[2]) for row in pairs]).statistic
    headlines = tab_rows(data / "he/headline_pairs/dev.tsv")[1:]
    matches = treematch.best_matches([row[:2] for row in headlines], gap=1)
    closeness = [-match.score / sum(tree.n_leaves for tree in match.trees) for match in matches]
    auc = 100 * roc_auc_score([row[2] == "paraphrase" for row in headlines], closeness)
    header = ["Hebrew SimLex-999, Spearman", "headline pairs, AUC of the score per leaf"]
    table("Hebrew word vectors", header, [[f"{simlex:.2f}", f"{auc:.1f}"]])
    assert auc > 69.5  # the teacher's own cosine
