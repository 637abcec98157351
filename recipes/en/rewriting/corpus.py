"""The English sentences that the rules start from."""

import random
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from nltk.corpus import wordnet

from ...common.rewriting.sentence_builder import SentenceBuilder, plausible
from ...common.rewriting.words import SUBJECT, Word
from .. import sources
from .inflection import conjugate

SHORT_WIKIPEDIA, LONG_WIKIPEDIA = 15_000, 2_500
_BUILDER = SentenceBuilder("en", small_letters="a-z", clitics=["n't"])
_FULL_FORMS = {"n't": "not", "ca": "can", "wo": "will", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}


def _sentence_case(headline: str, written: Counter[str]) -> str:
    """Undo title case, which makes the tagger see names everywhere."""
    words = headline.replace("’", "'").split()
    if sum(word[0].isupper() for word in words) < 0.7 * len(words):
        return " ".join(words)
    return " ".join([words[0], *(w.lower() if written[w.lower()] > written[w] else w for w in words[1:])])


def _normalised(sentence: Word) -> Word:
    """Spell out contractions and undo the opening capital, so that any word can move."""
    words = sentence.phrase()
    for word in words:
        word.is_prefix &= not word.form.isalpha()  # the halves of "cannot"
        if word.form in ("I", "i"):
            word.become("I")
        elif word.form.lower() in _FULL_FORMS and word.tag in ("AUX", "PART", "VERB"):
            word.form, word.is_suffix = _FULL_FORMS[word.form.lower()], False
        elif word.form in ("'s", "'d") and word.tag in ("AUX", "VERB"):
            word.form, word.is_suffix = conjugate(word.lemma, "s") if word.form == "'s" else "would", False
    if words[0].tag != "PROPN" and words[0].form.istitle() and not words[0].lemma.istitle():
        words[0].form = words[0].form.lower()
    return sentence


def sentences(data: Path, chooser: random.Random, most_synsets: int | None) -> list[Word]:
    wikipedia = list(islice(sources.wikipedia_sentences(data), 0, None, 3))
    chooser.shuffle(wikipedia)
    written = Counter(word for text in wikipedia[:60_000] for word in text.split()[1:])
    short = islice((text for text in wikipedia if text.count(" ") < 15 and _BUILDER.is_plain(text)), SHORT_WIKIPEDIA)
    long = islice((text for text in wikipedia if text.count(" ") >= 15 and _BUILDER.is_plain(text)), LONG_WIKIPEDIA)
    examples = sorted(text for text in sources.wordnet_texts(most_synsets)[0] if text.count(" ") >= 4)
    # Tatoeba calls nearly everyone Tom.
    names = ["Tom", "Adam", "Omar", "Ben", "Carlos", "Henry", "Ivan", "Jack", "Leo", "Martin", "Sam", "Victor"]
    tatoeba = [re.sub(r"\bTom\b", chooser.choice(names), text) for text in sources.tatoeba_sentences(data)]
    news_and_captions = [_sentence_case(text, written) for row in sources.open_sts_train(data) for text in row[:2]]
    clauses = [
        *_BUILDER.from_texts([*short, *long, *(text[0].upper() + text[1:] + "." for text in examples)]),
        *_BUILDER.from_treebank(data / sources.TREEBANK),
    ]
    found = [sentence for sentence in clauses if sentence.left[0].child(*SUBJECT)]
    found += _BUILDER.from_texts(tatoeba) + _BUILDER.from_texts(news_and_captions) * 2
    found = plausible([_normalised(sentence) for sentence in found if len(sentence.phrase()) > 4])
    verbs = set(wordnet.all_lemma_names("v"))
    return [sentence for sentence in found if all(w.lemma in verbs for w in sentence.phrase() if w.tag == "VERB")]
