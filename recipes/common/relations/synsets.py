"""Relations read off WordNet's links, for any language whose words are assigned to its synsets."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from nltk.corpus.reader.wordnet import Synset

from .vocabulary import Vocabulary

# For each synset, its words, each with the share of its uses that have this sense.
Senses = dict[Synset, dict[str, float]]
Row = tuple[str, str, str, float]

BROADER_STEPS = 4
RIVALS_PER_WORD = 14
COMMON_SENSE = 0.2
DISTINCT_CLASSES = ("animal", "plant", "food", "location", "body", "substance", "time", "quantity", "object")


def _across(senses: Senses, one: Synset, other: Synset) -> Iterator[tuple[str, str, float]]:
    for (first, share1), (second, share2) in product(senses.get(one, {}).items(), senses.get(other, {}).items()):
        yield first, second, math.sqrt(share1 * share2)


def _parents(synset: Synset) -> list[Synset]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


def synonyms(senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    overlap: defaultdict[tuple[str, str], float] = defaultdict(float)
    for synset, words in senses.items():
        for first, second in combinations(sorted(words), 2):
            overlap[first, second] += math.sqrt(words[first] * words[second])
        near = synset.similar_tos() + synset.verb_groups() + synset.also_sees()
        if synset.pos() == "v":
            near += synset.hypernyms()
        for other in near:
            for first, second, share in _across(senses, synset, other):
                closeness = vocabulary.closeness(first, second) * (0.5 if " " in first + second else 1)
                yield first, second, "synonym", 0.7 * share**0.6 * closeness
    for (first, second), share in overlap.items():
        # A phrase's vector is the sum of its words', which says little about an idiom.
        floor = 0.65 if " " in first + second else 0.45
        yield (
            first,
            second,
            "synonym",
            min(share, 1) ** 0.6 * (floor + (1 - floor) * vocabulary.closeness(first, second)),
        )


def broader(senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    for synset in senses:
        level = [synset]
        for step in range(BROADER_STEPS):
            level = [parent for child in level for parent in _parents(child)]
            for ancestor in level:
                for first, second, share in _across(senses, synset, ancestor):
                    # Phrases here are mostly WordNet's own headings, such as "fern genus".
                    if share >= COMMON_SENSE and " " not in first + second:
                        closeness = vocabulary.closeness(first, second)
                        yield first, second, "broader", share**0.6 * 0.88**step * (0.25 + 0.75 * closeness)


def antonyms(senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    for synset in senses:
        heads = [synset]
        if synset.pos() == "s":
            heads += synset.similar_tos()
        for head in heads:
            for opposite in {antonym.synset() for lemma in head.lemmas() for antonym in lemma.antonyms()}:
                for other in [opposite, *opposite.similar_tos()]:
                    directness = 0.9 * 0.8 ** ((head != synset) + (other != opposite))
                    for first, second, share in _across(senses, synset, other):
                        closeness = vocabulary.closeness(first, second)
                        yield first, second, "antonym", directness * share**0.6 * (0.4 + 0.6 * closeness)


def derived(senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    """Link the words of synsets that hold a derivation, such as buy and acquisition."""
    for synset in senses:
        forms = (
            form for lemma in synset.lemmas() for form in lemma.derivationally_related_forms() + lemma.pertainyms()
        )
        for other in {form.synset() for form in forms} | set(synset.attributes()):
            for first, second, share in _across(senses, synset, other):
                yield first, second, "derived", 0.65 * share**0.6 * vocabulary.closeness(first, second)


def rivals(senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    """Link each noun to the nearest other members of its class and of the class above that."""
    for steps, weight in ((1, 0.9), (2, 0.7)):
        classes: defaultdict[Synset, list[tuple[str, float, int]]] = defaultdict(list)
        for synset, words in senses.items():
            if synset.pos() != "n":
                continue
            level = [synset]
            for _ in range(steps):
                level = [parent for child in level for parent in _parents(child)]
            members = [(word, share, synset.offset()) for word, share in words.items() if share >= COMMON_SENSE]
            for parent in level:
                classes[parent] += [member for member in members if " " not in member[0]]
        for parent, members in classes.items():
            if not members:
                continue
            # Abstract sisters, such as animosity and resentment, are near-synonyms as often as rivals.
            sureness = weight * (1 if parent.lexname().removeprefix("noun.") in DISTINCT_CLASSES else 0.6)
            units = np.array([vocabulary.unit(word) for word, _, _ in members])
            nearest = np.argsort(-(units @ units.T), axis=1)[:, : RIVALS_PER_WORD + 1]
            for (first, share1, sense1), places in zip(members, nearest, strict=True):
                for second, share2, sense2 in (members[place] for place in places):
                    if sense1 != sense2:
                        closeness = vocabulary.closeness(first, second)
                        yield first, second, "rival", sureness * (share1 * share2) ** 0.25 * closeness
