"""The thesis's part-of-speech experiment (6.2.1 to 6.2.3): a CRF without and with word vectors."""

import tempfile
from pathlib import Path

import numpy as np
import pycrfsuite
from sklearn.metrics import accuracy_score, f1_score

# With 100 dense features a word, CRFsuite's stochastic gradient descent is far quicker than its L-BFGS.
TRAINING = {"max_iterations": 10, "calibration.samples": 300, "calibration.candidates": 5}


def word_features(words, at):
    """w[t-2] … w[t+2], w[t-1]|w[t], w[t]|w[t+1] and the sentence's ends. The CRF itself adds l[-1]."""
    names = [f"w[{step}]={words[at + step]}" for step in range(-2, 3) if 0 <= at + step < len(words)]
    names.append(f"w[-1]|w[0]={words[at - 1]}|{words[at]}" if at else "start")
    names.append(f"w[0]|w[1]={words[at]}|{words[at + 1]}" if at + 1 < len(words) else "end")
    return dict.fromkeys(names, 1.0)


def sentence_features(words, vectors, scale):
    """Add e[t][0] … e[t][99] where the word has a vector."""
    features = [word_features(words, at) for at in range(len(words))]
    if vectors is not None:
        names = [f"e[{column}]" for column in range(vectors.dim)]
        for word, known in zip(words, features, strict=True):
            if word in vectors:
                known.update(zip(names, (vectors[word] * scale).tolist(), strict=True))
    return features


def tag_and_score(train, test, vectors, penalty, spread=0.3):
    """Fit on `train` and return accuracy and macro F1 on `test`, in percent. Sentences are (words, tags).

    As in Turian et al. (2010), the vectors are scaled so that their numbers have a set `spread`.
    `penalty` is CRFsuite's L2 coefficient.
    """
    scale = None if vectors is None else spread / vectors.matrix.std()
    trainer = pycrfsuite.Trainer("l2sgd", TRAINING | {"c2": penalty}, verbose=False)
    for words, tags in train:
        trainer.append(sentence_features(words, vectors, scale), tags)
    with tempfile.TemporaryDirectory() as folder:
        model = str(Path(folder) / "model")
        trainer.train(model)
        tagger = pycrfsuite.Tagger()
        with tagger.open(model):
            found = [tag for words, _ in test for tag in tagger.tag(sentence_features(words, vectors, scale))]
    right = [tag for _, tags in test for tag in tags]
    return 100 * accuracy_score(right, found), 100 * f1_score(right, found, average="macro")


def unknown_share(sentences, vectors):
    """The percentage of tokens without a vector."""
    return 100 * np.mean([word not in vectors for words, _ in sentences for word in words])


def ambiguous_share(sentences):
    """The percentage of tokens whose word has more than one tag in `sentences`."""
    tokens = [token for sentence in sentences for token in zip(*sentence, strict=True)]
    tags_of = {}
    for word, tag in tokens:
        tags_of.setdefault(word, set()).add(tag)
    return 100 * np.mean([len(tags_of[word]) > 1 for word, _ in tokens])
