"""The bundled English vectors against people's judgements of word pairs."""

import numpy as np
from scipy.stats import spearmanr

from recipes.common.sources import tab_rows
from treematch.languages import language_of, word_vectors


def test_english_word_similarity(data, table):
    rows = []
    for name in ("SIMLEX-999", "WS-353-ALL", "MEN-TR-3k", "RW-STANFORD"):
        first, second, judged = zip(*tab_rows(data / f"en/wordsim/EN-{name}.txt"), strict=True)
        left, right = map(word_vectors(language_of("en")).lookup, (first, second))
        cosines = (left * right).sum(axis=1) / np.linalg.norm(left, axis=1) / np.linalg.norm(right, axis=1)
        rows.append((name, len(judged), round(spearmanr(cosines, list(map(float, judged))).statistic, 2)))
    table("English word vectors", ("set", "pairs", "Spearman"), rows)
    assert min(row[2] for row in rows) > 0.4
