"""A third language from a folder, with no change to the package: the steps of docs/contributing.md."""

import json
import shutil
import subprocess
import sys
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

import treematch
from cwembed import Vectors
from treematch import ParaphraseClassifier, compare
from treematch.analysis import Analyzer, Lexicon
from treematch.judging import Extractor, fit_model, save_bundled
from treematch.languages import register, registry, word_vectors

NOUNS = ["кот", "пес", "волк", "конь"]
VERBS = ["видит", "ловит", "будит"]
CLAUSES = [(subject, verb, target) for (subject, target), verb in product(permutations(NOUNS, 2), VERBS)]
BUNDLED_PAIRS = [("Dr. Lee paid 1,200 euros", "Dr. Lee paid 1.200 euros"), ("הילד לא הלך", "הילד הלך")]


def conllu(subject, verb, target, negated):
    rows = [(subject, "NOUN", "nsubj"), (verb, "VERB", "root"), (target, "NOUN", "obj")]
    if negated:
        rows.insert(1, ("не", "PART", "advmod"))
    root = len(rows) - 1
    lines = [
        f"{at}\t{word}\t{word}\t{tag}\t_\t_\t{0 if at == root else root}\t{relation}\t_\t_\n"
        for at, (word, tag, relation) in enumerate(rows, 1)
    ]
    if negated:
        lines.insert(1, f"2-3\tне{verb}" + "\t_" * 8 + "\n")
    return "".join(lines) + "\n"


def labelled_pairs():
    for subject, verb, target in CLAUSES:
        text = f"{subject} {verb} {target}"
        yield (text, f"{text} ."), 1
        yield (text, f"{subject} не{verb} {target}"), 0
        yield (text, f"{target} {verb} {subject}"), 0


@pytest.fixture(scope="module")
def before():
    return [compare(*pair).to_dict() for pair in BUNDLED_PAIRS]


@pytest.fixture(scope="module")
def toy(tmp_path_factory, before):
    folder = shutil.copytree(Path(__file__).parent / "toy/ru", tmp_path_factory.mktemp("languages") / "ru")
    language = register(folder)
    treebank = folder.parent / "toy.conllu"
    sentences = (conllu(*clause, negated) for clause in CLAUSES for negated in (False, True))
    treebank.write_text("".join(sentences), encoding="utf-8")
    treematch.train_parser(treebank, lang="ru").save(language.parser_path)
    words = [*NOUNS, *VERBS, "не"]
    Vectors(words, np.random.default_rng(0).normal(size=(len(words), 32))).save(language.vectors_path)
    pairs, labels = zip(*labelled_pairs(), strict=True)
    inputs = Extractor(Analyzer(language, word_vectors(language), Lexicon.for_language(language)))
    first = ParaphraseClassifier().fit(pairs, labels)  # this needs no model of the language
    assert (first.lang_, first.predict(pairs[:3]).tolist()) == ("ru", [1, 0, 0])
    save_bundled(fit_model(inputs, inputs.examples(pairs), np.array(labels), seed=0), language.model_path)
    yield language
    del registry._registry()["ru"]


def test_its_script_tells_it_and_its_rules_split_it(toy):
    tree = treematch.parse("конь небудит кот")
    assert (tree.words, tree.heads) == (("конь", "не", "будит", "кот"), (3, 3, 0, 3))
    assert treematch.parse("кот 3,14159 isn't").words == ("кот", "3,14159", "is", "n't")
    assert treematch.best_match("кот видит пес", "пес видит кот", gap=1).optimal


def test_it_is_judged_and_explained(toy):
    found = compare("кот видит волк", "кот невидит волк")
    assert (found.lang, found.label) == ("ru", "different")
    assert [difference[:3] for difference in found.differences] == [("negation", "", "не")]
    assert [difference.kind for difference in compare("кот видит волк", "волк видит кот").differences] == ["roles"]
    assert compare("кот видит волк", "кот видит волк .").label == "paraphrase"
    assert 'lang="ru"' in found.to_html()


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("1.200", "1200", True), ("1,2tys", "1200", True), ("1,200", "1200", False), ("три", "3", True)],
)
def test_numbers_follow_its_conventions(toy, one, other, same):
    found = compare(f"кот видит {one}", f"кот видит {other}")
    assert ("number" not in [difference.kind for difference in found.differences]) == same


def test_the_bundled_languages_are_as_before(toy, before):
    assert [compare(*pair).to_dict() for pair in BUNDLED_PAIRS] == before
    texts = ["кот видит волк", "It rains", "кот видит волк .", "It rains."]
    assert treematch.cluster(texts).tolist() == [0, 1, 0, 1]


def test_a_saved_parser_keeps_its_rules_where_the_language_is_unknown(toy):
    command = [sys.executable, "-m", "treematch", "tokenize", "-", "--parser", toy.parser_path]
    assert subprocess.check_output(command, input="кот невидит 3,14159", encoding="utf-8") == "кот не видит 3,14159\n"


def test_it_has_no_phrases_until_they_are_trained(toy):
    with pytest.raises(ValueError, match="has no model of phrase structure"):
        treematch.parse("a", toy.code, structure="constituency")


def test_the_commands_know_it(toy, tmp_path):
    rows = "заметка,текст 1,текст 2\nраз два,кот видит волк,кот невидит волк\n"
    (tmp_path / "pairs.csv").write_text(rows, encoding="utf-8")
    program = "import sys, treematch.languages as known; known.register(sys.argv.pop(1)); import treematch.cli as cli"
    arguments = toy.folder, "score", tmp_path / "pairs.csv", "--lang", "ru", "-o", tmp_path / "out.jsonl"
    subprocess.run([sys.executable, "-c", f"{program}; cli.main()", *arguments], check=True)
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["differences"] == "negation: ∅ → не"
