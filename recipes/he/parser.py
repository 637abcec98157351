"""Rebuild the bundled Hebrew parser: python -m recipes.he.parser DATA [OUTPUT]"""

import random
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq

import treematch
from cwembed import normal_form
from treematch.languages import language_of
from treematch.parsing.labels import TAG_IDS
from treematch.parsing.model import tokenizer_for
from treematch.parsing.training.lexicon import Entry
from treematch.parsing.training.treebank import annotated_sentences
from treematch.trees.conllu import Range, Sentence
from treematch.trees.tree import from_sentence

from ..common import command, word_classes
from ..common import treebank_variants as variants
from . import sources
from .morphology import Evidence, lemma_guesses, split_column
from .names import with_listed_names, with_named_subject, with_other_names
from .paradigms import WORD, plain

HEBREW = language_of("he")
TOKENIZER = tokenizer_for(HEBREW.conventions)
MARKS = [*".,;:!?\"'()[]-/%", "...", "0", "00", "000", "0000", "0.0", "00.0", "0,000", "00,000", "00:00"]
PATTERN_LETTERS = "אהוימנת"  # those that inflection adds to a root
AGENT_MARKERS = {("על", "ידי"), ('ע"י',), ("ב", "ידי"), ("בידי",)}


class Sizes(NamedTuple):
    words: int = 190_000
    broad_clusters: int = 40
    narrow_clusters: int = 160
    topic_clusters: int = 200
    ranker_trees: int = 200
    first_segmenter_epochs: int = 6
    epochs: int = 12
    runs: int = 5


FULL_SIZE = Sizes()


def texts(data: Path) -> Iterator[str]:
    yield from sources.corpus(data, "knesset")
    # The laws repeat themselves, and would outweigh the rest.
    yield from islice(sources.corpus(data, "laws"), 0, None, 3)
    yield from (line + "." for line in sources.corpus(data, "wikipedia_svlm"))
    yield from sources.corpus(data, "wikipedia_heq")
    yield from (hebrew for hebrew, _ in sources.tatoeba_translations(data))
    yield from (row[3] + "." for row in sources.wordnet_rows(data) if row[1] == "heb:def")


def token_shares(data: Path) -> Counter[str]:
    """Return each written token's share of running text, in plain letters."""
    counts = Counter(WORD.findall(plain("\n".join(texts(data)))))
    total = counts.total()
    shares = Counter({word: 0.15 * count / total for word, count in counts.items()})
    for word, share in wordfreq.get_frequency_dict("he").items():
        if WORD.fullmatch(key := plain(normal_form(word))):
            shares[key] += 0.85 * share
    return shares


def lexicon(data: Path, train: Sequence[Sentence], shares: Counter[str], sizes: Sizes) -> dict[str, Entry]:
    evidence = Evidence(shares)
    words = word_classes.distinct([*MARKS, *(word for word, _ in shares.most_common(sizes.words))], TOKENIZER)
    frequencies = word_classes.frequency_column(np.array([shares[word] for word in words]))
    splits = np.array(split_column(words, evidence, train, sizes.ranker_trees))

    # Clusters are of segmented words, so a first segmenter comes before them.
    first = {word: Entry(level, split=split) for word, level, split in zip(words, frequencies, splits, strict=True)}
    segmenter = treematch.train_parser(
        map(from_sentence, train), lexicon=first, epochs=sizes.first_segmenter_epochs, lang="he"
    )
    corpus = word_classes.indexed_corpus(texts(data), segmenter._split, words, TOKENIZER)
    relatives = np.array([evidence.relatives(word) for word in words], dtype=np.float32)
    facts = np.hstack([relatives, relatives[:, 1:] + relatives[:, :1] > 0])
    spelling = word_classes.spelling_rows(words, PATTERN_LETTERS)
    near, wide = (
        word_classes.smoothed(word_classes.context_vectors(corpus, *window), corpus.counts, facts, spelling)
        for window in ((600, (-2, -1, 1, 2)), (6000, (-2, -1, 1, 2)))
    )
    numbers = np.column_stack([near, facts, np.log1p(corpus.counts)])
    guesses = word_classes.tag_guesses(words, numbers, spelling, train, TOKENIZER)
    columns = [
        frequencies,
        word_classes.clusters(near, corpus.counts, sizes.broad_clusters),
        word_classes.clusters(near, corpus.counts, sizes.narrow_clusters),
        word_classes.clusters(wide, corpus.counts, sizes.topic_clusters),
        *word_classes.tag_columns(guesses),
        # How readily it takes ה, ב and ש, which tells nouns, names and verbs apart.
        1 + np.digitize(relatives[:, [1, 2, 5]], [-5, -3, -1.5, 0]) @ [25, 5, 1],
        splits,
    ]
    return dict(zip(words, map(Entry._make, np.column_stack(columns).tolist()), strict=True))


def lemma_dictionary(
    data: Path, train: Sequence[Sentence], shares: Counter[str], entries: dict[str, Entry], sizes: Sizes
) -> dict[tuple[str, str], str]:
    evidence = Evidence(shares)
    listed = {plain(normal_form(row[2])) for row in sources.wordnet_rows(data) if row[1] == "heb:lemma"}
    # Words that are surely split never reach the lemmatiser whole.
    stems = {word: entry for word, entry in entries.items() if entry.split <= 4 or (entry.split - 1) % 4 < 3}
    lemmas = {}
    for tag in ("NOUN", "ADJ", "VERB"):
        likely = [word for word, entry in stems.items() if TAG_IDS[tag] + 1 in (entry.tag // 4, entry.other_tag // 4)]
        guesses = lemma_guesses(likely, tag, evidence, train, listed, sizes.ranker_trees)
        lemmas |= {(word, tag): lemma for word, lemma in guesses.items()}
    return lemmas


def with_agents(sentence: Sentence) -> Sentence:
    """Mark the agents of passive verbs, which these treebanks leave as plain obliques."""
    relations = list(sentence.relations)
    words = [normal_form(word) for word in sentence.words]
    for at, head in enumerate(sentence.heads):
        if relations[at] != "case" or relations[head - 1] != "obl":
            continue
        following = [word for word in words[at : at + 3] if word != "-"]
        verb_features = variants.feats_of(sentence)[sentence.heads[head - 1] - 1]
        if {tuple(following[:1]), tuple(following[:2])} & AGENT_MARKERS and "Voice=Act" not in verb_features:
            relations[head - 1] = "obl:agent"
    return sentence._replace(relations=tuple(relations))


def with_added_agent(clause: Sentence, agent: Sentence, chance: random.Random) -> Sentence:
    """Say by whom, if the clause is a passive without an agent. The treebanks have only 28 agents."""
    verb = variants.root_of(clause)
    features = variants.feats_of(clause)[verb]
    passive = "Voice=Pass" in features or ("HebBinyan=NIFAL" in features and "VerbForm=Part" not in features)
    if not passive or "obl:agent" in clause.relations or "xcomp" in clause.relations:
        return clause
    marker = variants.function_word(chance.choice(["על", "על", "על", "בידי", 'ע"י']), "ADP")
    if marker.words == ("על",):
        marker = variants.grafted(marker, 1, variants.function_word("ידי", "NOUN")._replace(lemmas=("יד",)), 0, "fixed")
    relations = [
        "nsubj:pass" if (name, head) == ("nsubj", verb + 1) else name
        for name, head in zip(clause.relations, clause.heads, strict=True)
    ]
    phrase = variants.grafted(agent, 0, marker, variants.root_of(agent), "case")
    return variants.grafted(clause._replace(relations=tuple(relations)), len(clause.words), phrase, verb, "obl:agent")


def headline(opening: Sentence, clause: Sentence, chance: random.Random) -> Sentence:
    """Join a label, a speaker or a clause to a clause, as in 'דיווח: …'."""
    mark = ":" if "nsubj" not in opening.relations else chance.choice("::,-;")
    clause = variants.quoted(clause) if mark == ":" and chance.random() < 0.3 else clause
    return variants.joined(opening, variants.with_mark(clause, mark, at_end=False), "parataxis")


def _with_prefix(clause: Sentence, prefix: str, tag: str, relation: str) -> Sentence:
    longer = variants.with_mark(clause, prefix, False, tag, relation)
    ranges = longer.notes.ranges
    first, rest = (ranges[0], ranges[1:]) if ranges and ranges[0].first == 2 else (Range(2, 2, clause.words[0]), ranges)
    return longer._replace(notes=longer.notes._replace(ranges=(Range(1, first.last, prefix + first.form), *rest)))


def with_when_clause(when: Sentence, clause: Sentence, chance: random.Random) -> Sentence:
    """Open with כש, and often with ו as well: the treebanks have few long runs of prefixes."""
    opening = variants.with_mark(_with_prefix(when, "כש", "SCONJ", "mark"), ",", at_end=True)
    whole = variants.grafted(clause, 0, opening, variants.root_of(clause), "advcl")
    return _with_prefix(whole, "ו", "CCONJ", "cc") if chance.random() < 0.5 else whole


def with_variants(train: Sequence[Sentence]) -> Iterator[Sentence]:
    """Yield each sentence and then its variants, so that they land in the same fold."""
    chance = random.Random(0)
    phrases: deque[Sentence] = deque(maxlen=30)
    clauses: deque[Sentence] = deque(maxlen=10)
    for sentence in map(with_agents, train):
        yield variants.without_final_mark(sentence) if chance.random() < 0.2 else sentence
        if "PROPN" in sentence.tags and chance.random() < 0.6:
            yield with_other_names(sentence, chance)
        phrases.extend(variants.noun_phrases(sentence))
        for clause in variants.short_clauses(sentence, chance):
            if chance.random() < 0.5:
                clause = with_named_subject(clause, chance)
            if phrases and chance.random() < 0.6:
                clause = with_added_agent(clause, chance.choice(phrases), chance)
            if phrases and clauses and chance.random() < 0.35:
                yield headline(chance.choice(phrases if chance.random() < 0.65 else clauses), clause, chance)
            elif clauses and WORD.fullmatch(clause.words[0]) and chance.random() < 0.15:
                yield with_when_clause(clause, chance.choice(clauses), chance)
            else:
                yield clause
            if len(clause.words) < 9:
                clauses.append(clause)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE) -> None:
    path = command.output_path(output, HEBREW.parser_path)
    train = annotated_sentences(sources.treebanks(data))
    shares = token_shares(data)
    entries = with_listed_names(lexicon(data, train, shares, sizes))
    parser = treematch.train_parser(
        map(from_sentence, with_variants(train)),
        lexicon=entries,
        lemmas=lemma_dictionary(data, train, shares, entries, sizes),
        epochs=sizes.epochs,
        runs=sizes.runs,
        lang="he",
    )
    parser.save(path)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
