import pickle
import re

import numpy as np
import pytest
from click.testing import CliRunner
from toy_corpus import SMALL, sentences

import cwembed
from treematch import RecursiveAutoencoder, Tree, best_match, best_matches, encode, parse, read_conllu
from treematch.cli import main
from treematch.languages import language_of, word_vectors


def tree(words):
    words = words.split() if isinstance(words, str) else words
    return Tree.from_heads(words, [(at + 1) // 2 for at in range(len(words))])


@pytest.fixture(scope="module")
def vectors():
    return cwembed.train(sentences(3000), **SMALL).vectors


@pytest.fixture(scope="module")
def trees():
    return [tree(words) for words in sentences(600)]


@pytest.fixture(scope="module")
def fitted(vectors, trees):
    return RecursiveAutoencoder(vectors).fit(trees)


@pytest.mark.parametrize("unfolding", [False, True])
def test_training_lowers_the_error_and_repeats(unfolding, vectors, trees):
    first, second = (
        RecursiveAutoencoder(vectors, unfolding=unfolding, learning_rate=0.02).fit(iter(trees)) for _ in range(2)
    )
    assert len(first.losses_) == 5
    assert first.losses_[-1] < 0.6 * first.losses_[0]
    assert first.losses_ == second.losses_


def test_nodes_have_unit_length_and_word_order_counts(fitted, vectors):
    encoded, swapped = encode(tree("det1 noun2"), fitted), encode(tree("noun2 det1"), fitted)
    assert np.linalg.norm(encoded.vectors, axis=1) == pytest.approx(1)
    assert encoded.vectors[0] == pytest.approx(vectors["det1"] / np.linalg.norm(vectors["det1"]))
    assert np.linalg.norm(encoded.vectors[2] - swapped.vectors[2]) > 0.01


def test_leaf_vectors_replace_the_lookup(fitted, vectors, trees):
    leaves = vectors.lookup(trees[0].words).astype(float)
    found = encode(Tree(trees[0].parents), fitted, leaf_vectors=leaves * 1e200).vectors
    np.testing.assert_allclose(found, encode(trees[0], fitted).vectors, atol=1e-5)
    assert np.isfinite(encode(trees[0], fitted, leaf_vectors=0 * leaves).vectors).all()
    with pytest.raises(ValueError, match="12 dimensions"):
        encode(trees[0], fitted, leaf_vectors=leaves[:, :5])
    with pytest.raises(ValueError, match="takes none"):
        encode(trees[0], fitted, weights=np.ones(10))


def test_one_word_and_a_chain_50_000_deep(fitted):
    assert encode(tree("unheard"), fitted).vectors.shape == (1, 12)
    chain = Tree.from_heads(["det1"] * 50_000, range(50_000))
    assert np.isfinite(encode(chain, fitted).vectors).all()
    with pytest.raises(ValueError, match="tree 0 has 50,000 words; the limit"):
        RecursiveAutoencoder().fit([chain])


@pytest.mark.parametrize("kind", ["vectors", "fitted"])
def test_own_encoders_plug_into_matching(kind, request, tmp_path):
    encoder = request.getfixturevalue(kind)
    encoder.save(tmp_path / "encoder")
    left, near, far = tree("det1 adj1 noun1"), tree("det1 adj1 noun2"), tree("det1 adj1 verb1")
    scores = [best_match(left, right, encoder=encoder).score for right in (left, near, far)]
    assert 0 == scores[0] < scores[1] < scores[2]
    matches = best_matches([(left, left), (left, near), (left, far)], encoder=tmp_path / "encoder", workers=2)
    assert [match.score for match in matches] == scores


def test_the_bundled_vectors_are_the_default():
    fitted = RecursiveAutoencoder(epochs=1).fit([tree("the cat sat"), tree("a dog ran"), tree("кот спит")])
    assert fitted.word_vectors_ is word_vectors(language_of("en"))
    with pytest.raises(ValueError, match="script"):
        RecursiveAutoencoder().fit([tree("кот спит")])


def test_phrases_do_not_collapse_to_one_point(data):
    trees = list(read_conllu(data / "en/ud_ewt/en_ewt-ud-dev.conllu.gz"))
    fitted = RecursiveAutoencoder(epochs=20).fit(trees)
    roots = [encode(tree, fitted).vectors[tree.parents.argmin()] for tree in trees if tree.n_leaves > 5]
    assert np.linalg.norm(np.mean(roots, axis=0)) < 0.7


def test_saving_and_pickling_change_nothing(fitted, tmp_path):
    fitted.save(tmp_path / "encoder")
    sample = tree("det1 unheard noun2")
    for copy in RecursiveAutoencoder.load(tmp_path / "encoder"), pickle.loads(pickle.dumps(fitted)):
        assert (encode(sample, copy).vectors == encode(sample, fitted).vectors).all()
        assert copy.losses_ == fitted.losses_


@pytest.mark.parametrize("version", [1, 2])
def test_every_format_still_opens(saved, version):
    encoded = encode(tree("det1 unheard noun2"), saved / f"autoencoder-{version}.safetensors")
    assert encoded.vectors[-1, :3] == pytest.approx([-0.07182, -0.08936, -0.22724], abs=1e-4)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: RecursiveAutoencoder(epochs=0), "epochs"),
        (lambda: RecursiveAutoencoder(learning_rate=-1), "learning_rate"),
        (lambda: RecursiveAutoencoder(np.eye(2)), "word_vectors must be"),
        (lambda: RecursiveAutoencoder().fit([]), "no tree of two or more words"),
        (lambda: RecursiveAutoencoder().fit([tree("one")]), "no tree of two or more words"),
        (lambda: RecursiveAutoencoder().fit([tree("a b"), 5]), "item 1"),
        (lambda: RecursiveAutoencoder().fit([Tree([2, 2, -1])]), "tree 0 has no words"),
        (lambda: RecursiveAutoencoder().save("never-written"), "not fitted"),
        (lambda: encode(tree("a b"), RecursiveAutoencoder()), "not fitted"),
    ],
)
def test_bad_input_is_named(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_from_a_text_file_to_a_match_with_own_models(tmp_path, vectors):
    texts = [" ".join(words) for words in sentences(50)]
    (tmp_path / "texts").write_bytes(("\ufeff" + "\r\n\r\n".join(texts)).encode())
    vectors.save(tmp_path / "vectors")
    encoder = tmp_path / "encoder"
    trained = run("train-encoder", tmp_path / "texts", "-o", encoder, "--vectors", tmp_path / "vectors")
    assert trained.stderr.startswith("50 trees")
    expected = best_match(*texts[:2], encoder=RecursiveAutoencoder(vectors).fit(texts)).score
    (tmp_path / "left").write_text(parse(texts[0]).to_conllu())
    (tmp_path / "right").write_text(parse(texts[1]).to_conllu())
    matched = run("match", "--trees", tmp_path / "left", tmp_path / "right", "--encoder", encoder)
    assert float(matched.stdout.splitlines()[1].split("\t")[0]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("name", "flags"), [("t.conllu", []), ("t.MRG", []), ("t.txt", ["--trees"])])
def test_the_command_reads_trees(name, flags, tmp_path, vectors, trees):
    write = Tree.to_conllu if name == "t.conllu" else Tree.to_brackets
    (tmp_path / name).write_text("".join(map(write, trees[:40])))
    vectors.save_word2vec(tmp_path / "vectors")
    options = "--vectors", tmp_path / "vectors", "--unfolding", "--epochs", 2, *flags
    run("train-encoder", tmp_path / name, "-o", tmp_path / "encoder", *options)
    expected = RecursiveAutoencoder(vectors, unfolding=True, epochs=2).fit(trees[:40])
    assert RecursiveAutoencoder.load(tmp_path / "encoder").losses_ == expected.losses_


def test_another_script_trains_with_own_vectors():
    vectors = cwembed.Vectors(["кот", "спит", "дома"], np.eye(3))
    assert RecursiveAutoencoder(vectors).fit(["кот спит дома"]).losses_[-1] > 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "standard input: there is no tree"),
        ("a cat\nкот спит\n", "line 2: .* script"),
        ("a cat\n" + "word " * 2001, "line 2: 2,001 words"),
        (tree("a cat").to_conllu(), "pass --trees"),
    ],
    ids=range(4),
)
def test_the_command_names_bad_input(content, cause, tmp_path):
    result = run("train-encoder", "-", "-o", tmp_path / "encoder", input=content)
    assert result.exit_code == 1
    assert re.fullmatch(f"Error: .*{cause}.*\n", result.stderr)
    assert not list(tmp_path.iterdir())
