"""Runs each recipe from end to end on a few lines, and uses the file that it wrote."""

import re
import sys
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from recipe_data import ENGLISH, HEBREW, write_data, write_start_of, write_teacher
from threadpoolctl import threadpool_limits

import cwembed
import treematch
from cwembed import storage
from treematch.analysis import Analyzer, TranslationAnalyzer
from treematch.analysis.facts import RuleSet
from treematch.analysis.facts.meanings import meanings
from treematch.analysis.facts.syntax import read_rules
from treematch.judging import LearnedJudge, load_bundled
from treematch.languages import all_languages, fingerprints, language_of
from treematch.parsing.model import bundled_parser
from treematch.parsing.phrases import PhraseModel
from treematch.trees.tree import annotations_of, from_phrases

ROOT = Path(__file__).parents[1]
PAIRS = {"en": ENGLISH, "he": HEBREW}
CLUSTERS = {"broad_clusters": 4, "narrow_clusters": 8, "topic_clusters": 8}


@pytest.fixture(autouse=True)
def checkout_on_path(monkeypatch):
    """The recipes are not installed. The checkout goes last, so that an installed treematch still comes first."""
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT)])


@pytest.fixture(scope="module")
def few_lines(tmp_path_factory):
    for package in ("nltk", "wordfreq", "torch", "transformers", "onnx", "onnxruntime"):
        pytest.importorskip(package, reason=f"needs {package}, of the recipes extra")
    try:
        import_module("nltk.corpus").wordnet.ensure_loaded()
    except LookupError:
        pytest.skip("needs NLTK's wordnet corpus, in the folder that NLTK_DATA names")
    folder = tmp_path_factory.mktemp("data")
    write_data(folder)
    return folder


@pytest.fixture(scope="module")
def teacher(tmp_path_factory, few_lines):
    folder = tmp_path_factory.mktemp("teacher")
    write_teacher(folder)
    return str(folder)


@pytest.fixture
def rebuild(few_lines, tmp_path, monkeypatch):
    write_start_of(ROOT / "recipes" / "written", few_lines / "written")
    monkeypatch.setattr(import_module("recipes.common.written"), "FOLDER", few_lines / "written")
    monkeypatch.setenv("TREEMATCH_RECIPE_CACHE", str(tmp_path))

    def run(name, sizes, **options):
        recipe, bundled = import_module(f"recipes.{name}"), fingerprints()
        with threadpool_limits(1):
            recipe.rebuild(few_lines, tmp_path, recipe.Sizes(**sizes), **options)
        assert fingerprints() == bundled

    return run


@pytest.mark.parametrize(
    ("lang", "sizes", "known", "unknown"),
    [("en", {"synsets": 200}, "the", "zebras"), ("he", {"rarest_share": 1e-4}, "ממשלה", "זברות")],
)
def test_vectors_look_words_up(lang, sizes, known, unknown, rebuild, teacher, tmp_path):
    rebuild(f"{lang}.vectors", {"words": 1000, "spelling_buckets": 256, **sizes}, teacher=teacher)
    vectors = cwembed.load(tmp_path / lang / "vectors.safetensors")
    assert vectors.matrix.shape == (1000, 128)
    assert np.isfinite(vectors.matrix).all()
    assert known in vectors and unknown not in vectors
    assert (np.linalg.norm(vectors.lookup([known, unknown]), axis=1) > 0).all()


@pytest.mark.parametrize(("lang", "sizes"), [("en", {"synsets": 200}), ("he", {"ranker_trees": 3})])
def test_a_parser_parses_as_its_treebank_does(lang, sizes, rebuild, tmp_path):
    rebuild(f"{lang}.parser", {"words": 500, "runs": 1, **CLUSTERS, **sizes})
    parser = treematch.Parser.load(tmp_path / lang / "parser.safetensors")
    text = PAIRS[lang][1][0]
    ours, taught = treematch.parse(text, parser=parser), treematch.parse(text, lang)
    assert (ours.words, ours.tags, ours.heads, ours.lemmas) == (taught.words, taught.tags, taught.heads, taught.lemmas)


@pytest.mark.parametrize(("lang", "sizes"), [("en", {"runs": 1}), ("he", {})])
def test_a_phrase_model_finds_the_phrases_that_it_was_shown(lang, sizes, rebuild, tmp_path):
    rebuild(f"{lang}.phrases", sizes)
    arrays = storage.nested("phrases", PhraseModel.load(tmp_path / lang / "phrases.safetensors").arrays)
    parser, text = treematch.Parser(bundled_parser(language_of(lang))._arrays | arrays), PAIRS[lang][1][0]
    ours, taught = (treematch.parse(text, parser=one, structure="constituency") for one in (parser, None))
    assert ours.to_brackets() == taught.to_brackets()


def test_hyphenated_words_are_joined_and_inner_noun_phrases_dropped():
    recipe = import_module("recipes.en.phrases")
    text = "(NP (ADJP (JJ up) (HYPH -) (IN to) (HYPH -) (NN date)) (NML (NN tax) (NN law)) (NNS books))"
    tree = annotations_of(treematch.Tree.from_brackets(text)).phrases
    whole, split = (str(from_phrases(recipe.in_one_scheme(tree, join), binarize=False)) for join in (True, False))
    assert whole == "(NP (JJ up-to-date) (NN tax) (NN law) (NNS books))"
    assert split == text.replace("(NML (NN tax) (NN law))", "(NN tax) (NN law)")


def test_the_judges_prefer_rewordings(rebuild, teacher, tmp_path):
    sizes = {"related_words": 600, "synsets": 200, "share_of_pairs": 0.004, "share_of_passes": 3}
    rebuild("paraphrase", sizes, models=import_module("recipes.judge.taught").Teachers(*[teacher] * 3))
    for name, first, second in (
        ("en/paraphrase", "en", "en"),
        ("he/paraphrase", "he", "he"),
        ("he/translation", "he", "en"),
    ):
        analyzer = Analyzer if first == second else TranslationAnalyzer
        model = load_bundled(tmp_path / f"{name}.safetensors", language_of(first), analyzer)
        batch = model.extractor.analyzer.analyze([PAIRS[first][1][0], PAIRS[second][1][1], PAIRS[second][4][0]])
        scores = model.judge(batch, np.array([0, 0]), np.array([1, 2])).scores
        assert scores.probabilities.sum(axis=1) == pytest.approx(1)
        assert scores.of("paraphrase")[0] > scores.of("paraphrase")[1]


def test_the_kernel_runs_the_network_that_was_trained(rebuild):
    import torch

    readers, training = (import_module(f"recipes.judge.{name}") for name in ("readers", "training"))
    recipe, examples = import_module("recipes.paraphrase"), import_module("recipes.judge.examples")
    pairs = [*ENGLISH, *((one[0], other[1]) for one, other in pairwise(ENGLISH))]
    labelled = examples.labelled(ENGLISH, examples.SAME) + examples.labelled(pairs[len(ENGLISH) :], examples.CHANGED)
    sources, reader = recipe.all_measured("en", {"few": labelled}, []), readers.reader("en", [])
    network, evidence = recipe.untrained(reader, sources), sources["few"].evidence
    with threadpool_limits(1):
        training.fit(network, sources, {"few": 60}, training.Schedule(batch=23))
    with torch.no_grad():
        expected = network.eval()(training.batch_of(network, evidence, np.arange(len(pairs))))
    untuned = import_module("recipes.judge.network").Tuning(paraphrase=(1, 0, 0))
    model, left = (
        LearnedJudge(reader, network.in_bytes(untuned), readers.table_rows("en")),
        np.arange(0, 2 * len(pairs), 2),
    )
    logits = model.kernel(reader.analyzer.analyze(np.ravel(pairs).tolist())).judge(left, left + 1).logits
    answers = np.where(evidence.mirrored[:, None, None], expected.answers, expected.answers.flip(1))
    assert np.ptp(logits) > 2
    np.testing.assert_allclose(logits, np.hstack([answers.reshape(-1, 6), expected.verdict]), atol=0.15)


def test_the_written_text_is_in_its_formats():
    for path in ROOT.glob("recipes/written/*/*.txt"):
        line = r"\S+ \S.*" if path.name.startswith("glossary") else r"([-=+~!?e] \S.*)?"
        assert all(re.fullmatch(line, found) for found in path.read_text(encoding="utf-8").splitlines()), path


def test_the_names_from_cldr_are_rules_that_load(tmp_path):
    for package in ("babel", "unicode_rbnf"):
        pytest.importorskip(package, reason=f"needs {package}, of the recipes extra")
    import_module("recipes.cldr").rebuild(tmp_path)
    for folder, word in ("facts", "€"), ("en", "kilometres"), ("he", "שבועיים"):
        path = tmp_path / folder / "unicode.rules"
        assert word in path.read_text(encoding="utf-8").split()
        rules = read_rules([path], {})
        assert len(rules) > 100 and "currency" in RuleSet(rules, meanings()).categories


def test_the_telltales_are_own_and_foreign_words(tmp_path):
    pytest.importorskip("wordfreq", reason="needs wordfreq, of the recipes extra")
    import_module("recipes.en.foreign_words").rebuild(tmp_path)
    _, own, foreign = map(str.split, (tmp_path / "en" / "telltales.txt").read_text(encoding="utf-8").splitlines())
    assert "the" in own and "nicht" in foreign and set(own).isdisjoint(foreign)


def test_a_recipe_writes_over_the_bundled_model_unless_given_a_folder(monkeypatch, tmp_path):
    command, bundled = import_module("recipes.common.command"), language_of("he").parser_path
    for given, path in (([], bundled), ([str(tmp_path)], tmp_path / "he" / "parser.safetensors")):
        monkeypatch.setattr(sys, "argv", ["recipe", "sets", *given])
        data, output = command.folders("A recipe")
        assert (data, command.output_path(output, bundled)) == (Path("sets"), path)


def test_the_common_steps_know_no_language():
    names = "|".join(rf"""(?i:{one.name})|["'/.]{one.code}\b""" for one in all_languages())
    pattern = re.compile("|".join([names, *(other.script.pattern.pattern for other in all_languages()[1:])]))
    found = {path: pattern.findall(path.read_text(encoding="utf-8")) for path in ROOT.glob("recipes/common/**/*.py")}
    assert found and not any(found.values())
