"""Pairs of sentences that reach the branches of the analysis, the alignment and the features.

The vocabulary and the sentences are model-written. In both, `_` sets off the words of one item, and `+` pieces that are
written without a space between them.
"""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
from hypothesis import strategies as st
from plain_differences import lineage

from cwembed import Vectors
from cwembed.keys import normal_form
from treematch import parse
from treematch.alignment import AlignmentSettings
from treematch.analysis import Analyzer, Lexicon, Relation, Weighting
from treematch.judging import bundled_model
from treematch.languages import language_of
from treematch.parsing.labels import RELATIONS, UPOS
from treematch.trees.conllu import Notes, Sentence
from treematch.trees.tree import from_sentence

USUAL_WEIGHTING = Weighting()
# By tag, families of items that may replace each other.
VOCABULARY = {
    "en": {
        "NOUN": """doctor doctors physician surgeon | bank tenant landlord | colour color colours | can second
            | department dept. departmnet deparment departmant | government governor govt. | percent per_cent % euros
            | car automobile vehicle truck | decision decisions decider | day week""",
        "PROPN": """Smith John_Smith President_Smith Mary_Jones Smyth | Paris London New_York paris | May March Monday
            | UN U.N. United_Nations US United_States | DOJ DJ Department_of_Justice Department_of_the_big_Justice""",
        "VERB": """sued sues hired fired employed | opened closed shut | bought purchased sold | said reported told
            | met married | gave_up quit stopped refused failed | decided decides march | rose fell went_up""",
        "ADJ": "big large small huge | open closed | red blue | quick quickest | first second 2nd",
        "ADV": "not never no_longer not_only | only also | quickly slowly up | always sometimes",
        "NUM": """40 forty 41 400 -+40 40+-+41 | twenty+-+five twenty_five 25 twenty_first twenty_twenty | one 1 -.5
            | two_hundred_and_five 205 two_thousand_three_hundred two_thousand_and_forty 20_five
              hundred_and_thousand
            | 2.5_million 2.5m two_and_a_half 1.1_hundred one_and_half two_and half_a_million
            | dozens 3/4 0""",
        "PRON": "he she him they I | who what | nobody everyone",
        "ADP": "to from for | by of with without | before after prior_to | in on because_of",
        "AUX": "can must may should | was is will",
        "DET": "the a no | all some every that",
        "CCONJ": "and or but as_well_as",
        "PUNCT": ", : - ? .",
    },
    "he": {
        "NOUN": """ה+רופא הרופא רופאים ה+מנתח | ה+בנק ה+דייר הדייר ו+ה+דייר וה+דייר | תוכנית תכנית תוכניות
            | אחוז % שקלים
            | מכתב כתבה כתב התכתבות | ספר+ו ספר+ה ספרו ספרי+הם | ו+ש+מ+ה+ב+ית+ו ושמהביתו ושמ+הביתו | שלום שלמות""",
        "PROPN": """כהן דוד_כהן ה+נשיא_כהן לוי | ירושלים בירושלים ב+ירושלים לירושלים חיפה | ינואר מרץ
            | או"ם אומות_מאוחדות ה+אומות_ה+מאוחדות א"מ | רה"מ ראש_ה+ממשלה ר"מ | IBM Intel""",
        "VERB": """תבע תבעה נתבע | פתח סגר נפתח | קנה רכש מכר | אמר הודיע מסר | פגש התחתן | סירב הפסיק נכשל
            | כתב הכתיב נכתב התכתב""",
        "ADJ": "גדול גדולה קטן ענק | פתוח סגור | ראשון שלישי",
        "ADV": "לא אל טרם לא_רק | רק גם | מהר לאט | תמיד לפעמים",
        "NUM": """40 ארבעים 41 -+40 | עשרים_ו+חמישה 25 שלושה_עשר 13 מאה_שלושה_עשר | שלושת_אלפים_ו+מאתיים 3,200
            | מיליון_ו+חצי 1.5_מיליון חצי_מיליון עשרות""",
        "PRON": "הוא הם אני ו ה ם | מי מה",
        "ADP": "ל+ מ+ ב+ אל | על_ידי על+-+ידי של עם בלי | לפני אחרי",
        "AUX": "יכול צריך עשוי | היה",
        "DET": "ה+ כל רוב",
        "CCONJ": "ו+ או אבל",
        "PUNCT": ", : - ? .",
    },
}
PATTERNS = {
    "en": [
        "DET NOUN VERB DET ADJ NOUN .",
        "PROPN ADV VERB PROPN",
        "PROPN VERB NUM NOUN ADP PROPN ADP PROPN",
        "the NOUN was VERB by PROPN",
        "PRON AUX ADV VERB PRON CCONJ the NOUN",
        "Breaking : PROPN CCONJ PROPN VERB NUM",
        "the NOUN VERB by PROPN is not ADJ",
        "PROPN refused to sell the NOUN that PRON VERB",
        "PROPN did not say that the NOUN of the NOUN VERB",
        "PROPN VERB the NOUN , and the ADJ NOUN never VERB PROPN",
        "when PROPN VERB , PRON gave PROPN 's NOUN up",
        "who gave PRON NUM NOUN ?",
    ],
    "he": [
        "NOUN VERB את NOUN ADJ .",
        "PROPN ADV VERB את PROPN",
        "PROPN VERB NUM NOUN ADP PROPN ADP PROPN",
        "NOUN VERB על_ידי PROPN",
        "PRON AUX ADV לקנות NOUN CCONJ NOUN",
        "דיווח : PROPN CCONJ PROPN VERB NUM",
        "PROPN סירב למכור את NOUN ש+ PRON VERB",
        "PROPN לא אמר ש+ NOUN של NOUN VERB",
        "NOUN לא ADJ , ו+ PROPN VERB אל NOUN",
    ],
}
LIKELY_RELATIONS = {
    "NOUN": "nsubj obj obl nmod conj compound nsubj:pass iobj",
    "PROPN": "nsubj obj obl flat compound conj appos nmod:poss obl:agent",
    "VERB": "conj advcl acl acl:relcl xcomp ccomp parataxis csubj",
    "ADJ": "amod conj",
    "ADV": "advmod compound:prt",
    "NUM": "nummod compound obl",
    "PRON": "nsubj obj nmod:poss",
    "ADP": "case case mark",
    "AUX": "aux aux:pass",
    "DET": "det",
    "CCONJ": "cc",
    "PUNCT": "punct",
}
# What chance seldom makes.
WRITTEN = {
    "en": [
        ("The door is not open", "The door is closed"),
        ("He did not sign the lease", "He refused to sign the lease"),
        ("Smith met Jones", "Jones met Smith"),
        ("The bank sued the tenant", "The tenant was sued by the bank"),
        ("Trains run from Paris to London", "Trains run to Paris from London"),
        ("He did not leave because she called", "He left because she did not call"),
        ("President Smith met Mary Jones", "Smith met Jones"),
        ("The Department of Justice hired a doctor", "The DOJ employed a physician"),
        ("Breaking : the bank closed", "The bank closed, officials said"),
        ("John Smith met Jones", "Smith met Mary Jones"),
        ("The bank sued the other bank and a tenant", "A tenant of the tenant sued the bank"),
        ("He left because prices rose sharply", "When the storm hit the coast, he left"),
        ("In 2019 the bank may close", "All 40 banks close"),
        ("He met Zorblat-Quinn at the T.V. station", "He met Zorbl'at at the TV station"),
        ("also DJ DOJ failed", "Department of DOJ also Justice DJ failed"),
        ("The U.S.A. won", "The USA won"),
        ("It fell to -40 degrees", "It fell to - 40 degrees"),
    ],
    "he": [
        ("הבנק תבע את הדייר", "הדייר נתבע על ידי הבנק"),
        ("הדלת לא פתוחה", "הדלת סגורה"),
        ("הוא הכתיב מכתב", "הוא כתב כתבה"),
    ],
}


@cache
def families(lang):
    """Return each family's tag and items."""
    return [(tag, family.split()) for tag, listed in VOCABULARY[lang].items() for family in listed.split("|")]


@dataclass(eq=False)
class Token:
    form: str
    lemma: str = "_"  # left to the lemmatizer
    tag: str = "X"
    relation: str = "dep"
    head: "Token | None" = None
    is_glued: bool = False  # to the next


def tokens_of_item(item, tag, random):
    """The last token heads the others."""
    pieces = re.findall(r"([^_+]+)([_+]?)", item)
    tokens = [Token(form, tag=tag, is_glued=joint == "+") for form, joint in pieces]
    tokens[-1].relation = random.choice(LIKELY_RELATIONS.get(tag, "dep").split())
    for token in tokens[:-1]:
        token.head, token.relation = tokens[-1], random.choice(["compound", "flat", "fixed"])
        token.tag = "PUNCT" if token.form == "-" else "DET" if len(token.form) <= 2 and tag == "PROPN" else tag
    return tokens


def drawn_item(lang, random, tag=None):
    tag, items = random.choice([family for family in families(lang) if tag in (None, family[0])])
    return tokens_of_item(random.choice(items), tag, random)


def tokens_of_tree(tree):
    tokens = [Token(*row) for row in zip(tree.words, tree.lemmas, tree.tags, tree.relations, strict=True)]
    starts = {start for start, _ in tree.offsets}
    for token, head, (_, end) in zip(tokens, tree.heads, tree.offsets, strict=True):
        token.head, token.is_glued = tokens[head - 1] if head else None, end in starts
    return tokens


def text_of(tokens):
    return "".join(token.form + " " * (not token.is_glued) for token in tokens).strip()


def tree_of(tokens):
    ends = [len(text_of(tokens[: at + 1])) for at in range(len(tokens))]
    offsets = tuple((end - len(token.form), end) for token, end in zip(tokens, ends, strict=True))
    heads = tuple(tokens.index(token.head) + 1 if token.head else 0 for token in tokens)
    words, *columns = zip(*((token.form, token.tag, token.relation, token.lemma) for token in tokens), strict=True)
    return from_sentence(Sentence(words, heads, *columns, Notes()), offsets, text_of(tokens))


def copied(tokens):
    copies = {token: replace(token) for token in tokens}
    for copy in copies.values():
        copy.head = copies.get(copy.head)
    return list(copies.values())


def parsed_sentence(lang, random):
    tokens = []
    for slot in random.choice(PATTERNS[lang]).split():
        tokens += drawn_item(lang, random, slot) if slot in UPOS else tokens_of_item(slot, "X", random)
    return tokens_of_tree(parse(text_of(tokens), lang=lang))


def drawn_sentence(lang, random):
    """Any items under any heads."""
    items = [drawn_item(lang, random) for _ in range(random.randint(1, 7))]
    tops = random.sample([item[-1] for item in items], len(items))
    for at, top in enumerate(tops[1:], 1):
        top.head = random.choice(tops[:at])
    tokens = [token for item in items for token in item]
    for token in tokens:
        if random.random() < 0.15:
            token.tag = random.choice(UPOS)
        if random.random() < 0.1:
            token.relation = random.choice(RELATIONS)
    return tokens


def put_in_place(tokens, old, new):
    """The last new token takes over the head and the dependents of the old ones."""
    top = min(old, key=lambda token: len(lineage(token)))
    new[-1].head, new[-1].relation = top.head, top.relation
    at = tokens.index(old[0])
    tokens[at : at + len(old)] = new
    for token in tokens:
        if token.head in old:
            token.head = new[-1]


def reword(tokens, lang, random):
    """Replace an item by another of its family."""
    forms = [token.form for token in tokens]
    found = [
        (tokens[at : at + len(pieces)], tag, items)
        for tag, items in families(lang)
        for pieces in (re.findall(r"[^_+]+", item) for item in items)
        for at in range(len(forms))
        if forms[at : at + len(pieces)] == pieces
    ]
    if found:
        old, tag, items = random.choice(found)
        put_in_place(tokens, old, tokens_of_item(random.choice(items), tag, random))


def substitute(tokens, lang, random):
    old = random.choice(tokens)
    put_in_place(tokens, [old], drawn_item(lang, random, old.tag if old.tag in VOCABULARY[lang] else None))


def exchange(tokens, lang, random):
    nouns = [token for token in tokens if token.tag in ("NOUN", "PROPN", "PRON")]
    chosen = nouns if len(nouns) > 1 and random.random() < 0.7 else tokens
    one, other = random.choice(chosen), random.choice(chosen)
    (one.form, one.lemma), (other.form, other.lemma) = (other.form, other.lemma), (one.form, one.lemma)


def insert(tokens, lang, random):
    new = drawn_item(lang, random) if random.random() < 0.8 else drawn_sentence(lang, random)
    next(token for token in new if not token.head).head = head = random.choice(tokens)
    at = random.choice([tokens.index(head), len(tokens)])
    tokens[at:at] = new


def negate(tokens, lang, random):
    head = random.choice([token for token in tokens if token.tag in ("VERB", "ADJ")] or tokens)
    tokens.insert(tokens.index(head), Token({"en": "not", "he": "לא"}[lang], "_", "ADV", "advmod", head))


def drop(tokens, lang, random):
    top = random.choice(tokens)
    if top.head:
        tokens[:] = [token for token in tokens if top not in lineage(token)]


def move(tokens, lang, random):
    top = random.choice(tokens)
    phrase = [token for token in tokens if top in lineage(token)]
    rest = [token for token in tokens if token not in phrase]
    at = random.randint(0, len(rest))
    tokens[:] = rest[:at] + phrase + rest[at:]


def misparse(tokens, lang, random):
    token = random.choice(tokens)
    if random.random() < 0.4:
        token.tag = random.choice(UPOS)
    elif token.head:
        token.head = random.choice([other for other in tokens if token not in lineage(other)])
        token.relation = random.choice(LIKELY_RELATIONS.get(token.tag, "dep").split())


EDITS = [reword, reword, reword, reword, substitute, exchange, exchange, insert, negate, drop, move, misparse]


def edited(tokens, lang, random, edits):
    tokens = copied(tokens)
    for edit in random.choices(EDITS, k=edits):
        edit(tokens, lang, random)
    return tokens


@cache
def pinned_pairs(lang):
    lines = (Path(__file__).parents[1] / "saved" / "pinned-trees.jsonl").read_text(encoding="utf-8").splitlines()
    trees = []
    for record in map(json.loads, lines):
        if record["lang"] == lang:
            text, offsets = record["text"], tuple(map(tuple, record["offsets"]))
            words = tuple(text[start:end] for start, end in offsets)
            columns = (tuple(record[name].split()) for name in ("tags", "relations", "lemmas"))
            trees.append(from_sentence(Sentence(words, tuple(record["heads"]), *columns, Notes()), offsets, text))
    return list(zip(trees[::2], trees[1::2], strict=True))


def pinned_sentence(lang, random):
    return tokens_of_tree(random.choice(random.choice(pinned_pairs(lang))))


@cache
def pairs_about_facts(lang):
    paths = sorted((Path(__file__).parents[2] / "benchmarks" / "facts").glob(f"dev*-{lang}.tsv"))
    return [tuple(line.split("\t")[-2:]) for path in paths for line in path.read_text("utf-8").splitlines()[1:]]


def sides_with_facts(lang, random):
    """One or two such pairs in a row, a little spoiled."""
    pairs = [random.sample(pair, 2) for pair in random.sample(pairs_about_facts(lang), random.choice([1, 1, 2]))]
    trees = [parse(" ".join(texts), lang=lang) for texts in zip(*pairs, strict=True)]
    return tuple(tree_of(edited(tokens_of_tree(tree), lang, random, random.choice([0, 0, 1, 2]))) for tree in trees)


def drawn_sides(lang, random):
    """Two trees or two texts, the second mostly an edit of the first."""
    if random.random() < 0.3:
        return sides_with_facts(lang, random)
    source = random.choice([parsed_sentence, parsed_sentence, drawn_sentence, drawn_sentence, pinned_sentence])
    first = edited(source(lang, random), lang, random, random.choice([0, 0, 1]))
    second = source(lang, random) if random.random() < 0.1 else edited(first, lang, random, random.randint(1, 4))
    return tuple(map(text_of if random.random() < 0.2 else tree_of, (first, second)))


@cache
def made_up_words(lang):
    """Vectors of an odd size with all cosines within a family, and a lexicon with all links, even several at once."""
    random, normal = Random(0), np.random.default_rng(0).normal
    vectors, links = {}, []
    for _, items in families(lang):
        centre = normal(size=37)
        keys = [" ".join(map(normal_form, re.findall(r"[^_+]+", item))) for item in items]
        for key in " ".join(keys).split():
            if random.random() < 0.85:
                vectors[key] = (centre + normal(size=37) * random.uniform(0.3, 1.5)) * random.lognormvariate(0, 0.7)
        for pair in combinations(keys, 2):
            for relation in random.choices(list(Relation)[1:], k=random.choice([0, 0, 0, 1, 1, 2])):
                links.append((*pair, relation, random.choice([0, 1, random.random()])))
    frequencies = [10 ** random.uniform(-6, -2) for _ in vectors]
    made = Vectors(vectors, list(vectors.values()), frequencies=frequencies, spelling=normal(size=(512, 37)))
    return made, Lexicon.for_language(language_of(lang), links)


@cache
def analyzer_of(lang, is_made_up, weighting):
    bundled = bundled_model(language_of(lang)).extractor.analyzer
    words = made_up_words(lang) if is_made_up else (bundled.vectors, bundled.lexicon)
    return Analyzer(language_of(lang), *words, weighting)


def varied(record, random):
    """Change every setting a little. What is below 1 stays so, and the search is not cut short."""

    def changed(name, usual):
        if isinstance(usual, int):
            return usual if name == "max_iterations" else random.randint(2, 6)
        value = usual * random.uniform(0.7, 1.3)
        return value if usual >= 1 or value < 0.99 else random.uniform(0.9, 0.99)

    return type(record)(*map(changed, record._fields, record))


@dataclass(frozen=True, repr=False)
class Case:
    lang: str
    sides: tuple
    is_made_up: bool = False  # the vectors and the lexicon
    weighting: Weighting = USUAL_WEIGHTING
    settings: AlignmentSettings = AlignmentSettings()

    @property
    def analyzer(self):
        return analyzer_of(self.lang, self.is_made_up, self.weighting)

    def __repr__(self):
        sides = [side if isinstance(side, str) else side.to_conllu() for side in self.sides]
        return "\n".join([f"{self.lang}, made up: {self.is_made_up}", *sides, f"{self.weighting}\n{self.settings}"])


def drawn_case(seed):
    random = Random(seed)
    lang = random.choice(["en", "he"])
    case = Case(lang, drawn_sides(lang, random), is_made_up=random.random() < 0.5)
    if random.random() < 0.7:
        return case
    weighting = varied(Weighting(), random if case.is_made_up else Random(0))  # a large analyzer is slow to make
    sameness, blend, thresholds = (varied(record, random) for record in AlignmentSettings())
    gains = {f"{base}_gain": (1 - getattr(sameness, base)) * random.random() for base in ("synonym", "derived")}
    return replace(case, weighting=weighting, settings=AlignmentSettings(sameness._replace(**gains), blend, thresholds))


CASES = st.integers(0, 2**32).map(drawn_case)


def fixed_cases(lang):
    return [Case(lang, sides) for sides in pinned_pairs(lang) + WRITTEN[lang]]


@cache
def cases_with_usual_settings():
    drawn = [Case(case.lang, case.sides, case.is_made_up) for case in map(drawn_case, range(500))]
    names = [("זרבג", "בזרבג"), ("תוכנית", "תכנית"), ("ספר", "סיפור"), ("מכתב", "מכתיב"), ("חדש", "חידוש")]
    spelled = [Case("he", tuple(tree_of([Token(name, name, "PROPN")]) for name in pair)) for pair in names]
    return spelled + fixed_cases("en") + fixed_cases("he") + drawn


def lowered(record, name):
    usual = getattr(record, name)
    return record._replace(**{name: 1 if isinstance(usual, int) else 0.57 * usual})
