"""Copies of English treebank sentences in the style of news."""

import random
import re
from collections.abc import Sequence

from treematch.trees.conllu import Sentence

from ..common.treebank_variants import capitalized, feats_of, grafted, part, root_of


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    if verb.endswith(("s", "x", "z", "ch", "sh", "o")):
        return verb + "es"
    return "has" if verb == "have" else verb + "s"


def headline(sentence: Sentence, drop_be: bool) -> Sentence:
    """Drop articles and perhaps the auxiliary "be", and tell the past in the present."""
    words, feats = list(sentence.words), feats_of(sentence)
    kept = []
    for at, (lemma, relation) in enumerate(zip(sentence.lemmas, sentence.relations, strict=True)):
        if sentence.tags[at] == "VERB" and "Tense=Past|VerbForm=Fin" in feats[at] and lemma != "be":
            words[at] = _third_person(lemma) if "Number=Sing|Person=3" in feats[at] else lemma
            feats[at] = feats[at].replace("Past", "Pres")
        article = relation == "det" and lemma in ("a", "the")
        auxiliary = drop_be and lemma == "be" and relation in ("aux", "aux:pass") and "VerbForm=Fin" in feats[at]
        if not (article or auxiliary) or at + 1 in sentence.heads:
            kept.append(at)
    retold = sentence._replace(words=tuple(words), notes=sentence.notes._replace(feats=tuple(feats)))
    return capitalized(part(retold, kept))


def with_noun_subject(clause: Sentence, phrases: Sequence[Sentence], chance: random.Random) -> Sentence:
    """Replace an opening pronoun by one of `phrases`. Most subjects in web text are pronouns, and few in news."""
    feats = feats_of(clause)
    finite = next((at for at, found in enumerate(feats) if "VerbForm=Fin" in found), None)
    if finite is None or "PronType=Prs" not in feats[0] or not clause.relations[0].startswith("nsubj"):
        return clause
    if 1 in clause.heads or clause.words[1].lower() in ("am", "'m", "’m", "m"):
        return clause
    phrase = chance.choice(phrases)
    plural = "Number=Plur" in feats_of(phrase)[root_of(phrase)] or "conj" in phrase.relations
    agrees = "Tense=Pres" in feats[finite] or clause.lemmas[finite] == "be"
    if agrees and plural == clause.words[finite].lower().endswith("s"):
        return clause
    feats[finite] = re.sub(r"Number=\w+\|Person=\d", f"Number={'Plur' if plural else 'Sing'}|Person=3", feats[finite])
    clause = clause._replace(notes=clause.notes._replace(feats=tuple(feats)))
    both = grafted(clause, 0, phrase, clause.heads[0] - 1, clause.relations[0])
    return capitalized(part(both, set(range(len(both.words))) - {len(phrase.words)}))
