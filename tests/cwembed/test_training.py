import gzip
import lzma
import os
import pickle
import signal
import threading
import tracemalloc

import numpy as np
import pytest
from toy_corpus import SMALL, sentences, text

import cwembed
from cwembed import _text
from cwembed._epoch import EpochRunner


def train(corpus, **settings):
    return cwembed.train(corpus, **SMALL | settings)


def same(first, second):
    return first.vectors.words == second.vectors.words and (first.vectors.matrix == second.vectors.matrix).all()


@pytest.fixture(scope="module")
def model():
    return train(sentences(4000))


@pytest.mark.parametrize("settings", [{}, {"corrupt": "middle"}, {"workers": 3}, {"workers": -1}])
def test_words_of_a_class_become_neighbours(settings):
    model = train(sentences(30_000), **settings)
    assert all(word.startswith("noun") for word, _ in model.vectors.neighbors("noun3", 9))
    corrupt = ["det1", "prep2", "noun3"] if "corrupt" in settings else ["det1", "adj2", "det3"]
    right, wrong = model.score([["det1", "adj2", "noun3"], corrupt])
    assert right > wrong + 0.5
    # One corruption in six is of the right class, and no network can tell those.
    assert model.history[-1].held_out_error < 0.12


def test_history_has_each_epoch_of_each_stage(model):
    assert [epoch.vocabulary for epoch in model.history] == [30, 30, 60, 60]
    first, last = model.history[0], model.history[-1]
    assert first.windows < 0.98 * 32_000 < last["windows"] < 32_000
    assert last.loss < first["loss"]
    assert last.held_out_loss < first.held_out_loss
    assert last.seconds > 0


def test_windows_stay_within_a_line_and_the_vocabulary():
    corpus = [["a", "b", "a", "b", "rare", "a", "b", "a"], ["a", "b"], [], ["b", "a", "b"]] * 50
    history = train(corpus, curriculum=(2, 3), epochs=1).history
    assert [epoch.windows for epoch in history] == [4 * 50, 7 * 50]
    assert history[0].held_out_loss is None


def test_words_are_ranked_folded_and_counted():
    corpus = [["The", "the", "the", "12", "3.5", "don’t", "ice cream", "\u200e"]]
    vectors = train(corpus).vectors
    assert vectors.words == ["the", "<number>", "don't", "ice cream"]
    assert vectors.frequencies == pytest.approx(np.array([3, 2, 1, 1]) / 7)
    assert (vectors["1,984"] == vectors["12"]).all()
    kept = train(corpus, lowercase=False, fold_numbers=False).vectors
    assert kept.words == ["the", "The", "12", "3.5", "don't", "ice cream"]
    assert "THE" not in kept
    assert "13" not in kept


def test_a_word_that_no_window_holds_stays_near_its_start():
    vectors = train([["a", "b", "c"]], learning_rate=1e-9).vectors
    assert 0.005 < np.abs(vectors.matrix).max() <= 0.01


def test_a_seed_fixes_the_result(model):
    assert same(model, train(iter(sentences(4000))))
    assert not same(model, train(sentences(4000), seed=1))


FORMS = {
    "plain.txt": str.encode,
    "bom.txt": lambda text: text.encode("utf-8-sig"),
    "crlf.txt": lambda text: text.replace("\n", "\r\n").encode(),
    "cr.txt": lambda text: text.replace("\n", "\r").encode(),
    "tabs.txt": lambda text: text.replace(" ", "\t ").encode(),
    "no-break.txt": lambda text: text.replace(" ", "\xa0").encode(),
    "blank-lines.txt": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "unended.txt": lambda text: text.rstrip().encode(),
    "packed.gz": lambda text: gzip.compress(text.encode()),
    "packed.XZ": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_file_trains_like_its_token_lists(name, tmp_path, monkeypatch):
    expected = train([[word.replace("noun", "שם") for word in line] for line in sentences(100)])
    monkeypatch.setattr(_text, "_BLOCK", 101)  # cuts inside letters, words and line ends
    (tmp_path / name).write_bytes(FORMS[name](text(100).replace("noun", "שם")))
    assert same(train(tmp_path / name), expected)


def test_several_files_are_one_corpus(tmp_path):
    (tmp_path / "a").write_text(text(50).rstrip())
    (tmp_path / "b").write_text(text(50, seed=1))
    assert same(train([tmp_path / "a", str(tmp_path / "b")]), train(sentences(50) + sentences(50, seed=1)))


def test_a_corpus_of_one_100_mb_line_is_streamed(tmp_path):
    path = tmp_path / "line.txt"
    path.write_text(" ".join(letter * 99 for letter in "abcdefghij") + " ")
    path.write_bytes(path.read_bytes() * 100_000)
    tracemalloc.start()
    try:
        model = train(path, curriculum=[10], epochs=1)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
        path.unlink()
    assert model.history[0].windows > 980_000
    assert model.history[0].held_out_error < 0.01


def test_fewer_words_than_the_first_stage():
    model = cwembed.train(sentences(20))
    assert model.vectors.matrix.shape == (len({word for line in sentences(20) for word in line}), 100)
    assert model.history[-1].loss < model.history[0].loss


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "c.txt", "nothing to train on"),
        (b"a b\nc d\n", "c.txt", "no line with 3 words"),
        (b"a b c\n\nd \xe9 f\n", "c.txt", r"c\.txt, line 3: not UTF-8"),
        ("a b c".encode("utf-16-le"), "c.txt", "line 1: a NUL byte"),
        (b"a" * 3_000_000, "c.txt", "without a space"),
        (gzip.compress(b"a b c\n" * 99)[:-9], "c.gz", r"c\.gz is truncated"),
        (b"a b c", "c.xz", "cannot be decompressed"),
    ],
    ids=range(7),
)
def test_bad_files_are_named(content, name, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        train(tmp_path / name)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"corpus": 5}, "corpus must be"),
        ({"corpus": [["a"], "b c d"]}, "sentence 1"),
        ({"corpus": [["a", None]]}, "sentence 0"),
        ({"dim": 0}, "dim"),
        ({"dim": 4096, "hidden": 4096}, "at most"),
        ({"ngram": 1}, "ngram"),
        ({"epochs": 1.5}, "epochs"),
        ({"curriculum": ()}, "curriculum"),
        ({"curriculum": (10, 5)}, "smallest first"),
        ({"workers": 0}, "workers"),
        ({"seed": -1}, "seed"),
        ({"corrupt": "first"}, "corrupt"),
        ({"learning_rate": float("nan")}, "learning_rate"),
        ({"resume": True}, "checkpoint"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        train(**{"corpus": sentences(5)} | settings)


def test_texts_in_place_of_token_lists_get_a_hint():
    with pytest.raises(FileNotFoundError, match="list of tokens"):
        train(["the cat sat", "the dog ran"])


@pytest.mark.parametrize("workers", [1, 2])
def test_a_loss_that_turns_nan_stops(workers, tmp_path):
    with pytest.raises(ValueError, match="NaN"):
        train(sentences(4000), learning_rate=1e38, workers=workers, checkpoint=tmp_path / "checkpoint")
    assert not list(tmp_path.iterdir())


def test_a_resumed_run_equals_a_whole_one(model, tmp_path, monkeypatch):
    settings, run, done = {"checkpoint": tmp_path / "checkpoint", "resume": True}, EpochRunner.run, []

    def stopping_once(self, number, *more):
        done.append(number)
        if done == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return run(self, number, *more)

    monkeypatch.setattr(EpochRunner, "run", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        train(sentences(4000), **settings)
    resumed = train(sentences(4000), **settings)
    assert done == [0, 1, 2, 3, 3]
    assert same(resumed, model)
    assert [epoch.loss for epoch in resumed.history] == [epoch.loss for epoch in model.history]
    with pytest.raises(ValueError, match="dim=12, not 13"):
        train(sentences(4000), dim=13, **settings)
    with pytest.raises(ValueError, match="another corpus"):
        train(sentences(4000, seed=1), **settings)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_training_and_its_threads(workers):
    corpus, threads = sentences(20_000), threading.active_count()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            cwembed.train(corpus, dim=512, hidden=512, epochs=10**6, workers=workers)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, handler)
    assert threading.active_count() <= threads + 1  # tqdm's monitor


def test_a_model_survives_saving_and_pickling(model, tmp_path):
    model.save(tmp_path / "model")
    ngrams = [line[:3] for line in sentences(5000)]
    for copy in cwembed.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert same(copy, model)
        assert copy.history == model.history
        assert (copy.score(ngrams) == model.score(ngrams)).all()
    assert (cwembed.load(tmp_path / "model").frequencies == model.vectors.frequencies).all()
    model.vectors.save(tmp_path / "vectors")
    with pytest.raises(ValueError, match="is a saved word vectors file"):
        cwembed.load_model(tmp_path / "vectors")


def test_score_names_a_bad_ngram(model):
    assert model.score([]).shape == (0,)
    with pytest.raises(ValueError, match="n-gram 0 must be a list of 3"):
        model.score([["det1", "adj1"]])
    with pytest.raises(ValueError, match="n-gram 1 holds 'zebra'"):
        model.score([["det1", "adj1", "noun1"], ["det1", "adj1", "zebra"]])


@pytest.mark.parametrize("version", [1, 2])
def test_every_format_still_opens_and_resumes(saved, tmp_path, version):
    checkpoint = tmp_path / "checkpoint"
    checkpoint.write_bytes((saved / f"cwembed-checkpoint-{version}.safetensors").read_bytes())
    model = cwembed.load_model(checkpoint)
    assert model.score([["det1", "adj2", "noun3"]]) == pytest.approx([-0.08488], abs=1e-4)
    assert len(model.history) == 3
    resumed = train(saved / "cwembed-checkpoint-1.corpus.txt", learning_rate=0.1, checkpoint=checkpoint, resume=True)
    assert resumed.history[:3] == model.history
    assert len(resumed.history) == 4
