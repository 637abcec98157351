"""`Index`, `treematch index` and `treematch search`."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest
from toy_embedder import ToyEmbedder

from treematch import Index, compare
from treematch.search.index import profiles

FAQ = [
    "How do I reset my password?",
    "How do I close my account?",
    "Where is my parcel?",
    "Is there a fee of 40 euros?",
    "How do I install Zorblax?",
    "How do I install Quenmire?",
    "The card was refused. Please call me back.",
    "איך מאפסים סיסמה?",
]
QUERIES = ["How can I reset my password?", "zorblax setup", "Is there a fee of 400 euros?", "איך אפשר לאפס סיסמה?"]
MANY = [f"What is the status of order {number}?" for number in range(1000, 1300)]


@pytest.fixture(scope="module")
def index():
    return Index(FAQ + MANY)


def positions(hits):
    return [hit.position for hit in hits]


def test_the_right_text_comes_first(index):
    assert [hits[0].position for hits in index.search_many(QUERIES)] == [0, 4, 3, 7]
    assert index.search("What's the status of order 1217?", 1)[0].text == MANY[217]


@pytest.mark.parametrize("query", [*QUERIES, "Please call me back. The card was not refused."])
def test_a_hit_has_the_verdict_of_compare(index, query):
    for hit in index.search(query):
        found = compare(query, hit.text)
        assert hit[3:6] == (found.similarity, found.probability, found.label)
        assert list(map(str, hit.differences)) == list(map(str, found.differences))
        assert json.loads(json.dumps(hit.to_dict()))["id"] == hit.position


def test_paraphrases_come_before_nearer_texts():
    hits = Index(["The old bank sued the tenant in April.", "In March the tenant was sued by the old bank."]).search(
        "The old bank sued the tenant in March."
    )
    assert [(hit.position, hit.label) for hit in hits] == [(1, "paraphrase"), (0, "different")]


def test_results_do_not_depend_on_workers_or_on_how_texts_were_added(index):
    piecemeal = Index()
    assert piecemeal.search(FAQ[0]) == [] and not len(piecemeal)
    assert [piecemeal.add([text]) for text in FAQ + MANY] == [[at] for at in range(len(index))]
    piecemeal.remove(piecemeal.add(["How do I reset my order of Zorblax?"] * 3))
    assert piecemeal.search_many(QUERIES * 20, workers=2) == [index.search(query) for query in QUERIES] * 20


def test_ids_groups_and_removal():
    index = Index(pd.Series([FAQ[0]] * 3, index=[5, 6, 7]), ids=np.array([7, 8, 9]), groups=["a", "b", "a"])
    assert [hit.id for hit in index.search(FAQ[0], group="a")] == [7, 9]
    assert index.search(FAQ[0], group="c") == []
    assert list(map(positions, index.search_many(FAQ[:2], groups=["b", None]))) == [[1], [0, 1, 2]]
    index.remove([0, 0])
    assert (len(index), index.add([FAQ[1]]), positions(index.search(FAQ[0], 9))) == (2, [3], [1, 2, 3])


def test_languages_meet_only_if_asked():
    texts, query = ["The court approved the deal", "ירד גשם בצפון", "Prices rose"], "בית המשפט אישר את העסקה"
    assert positions(Index(texts).search(query)) == [1]
    assert Index(texts, across_languages=True).search(query)[0][::5] == (0, "paraphrase")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.add(["Fine", " "]), "text 1: the text is blank"),
        (lambda index: index.add(["word " * 2001]), "over the limit"),
        (lambda index: index.add("one text"), "must be a sequence"),
        (lambda index: index.add(["Fine"], ids=[1, 2]), "ids has 2 entries"),
        (lambda index: index.add(["Fine"], groups=[[1]]), "a group must be"),
        (lambda index: index.remove([0, 10**6]), "no position 1000000"),
        (lambda index: index.remove([-1]), "no position -1"),
        (lambda index: index.search("Fine", 0), "k must be"),
        (lambda index: index.search(None), "blank"),
        (lambda index: index.search_many(["Fine", ""]), "query 1"),
    ],
)
def test_a_refusal_changes_nothing(index, call, message):
    with pytest.raises(ValueError, match=message):
        call(index)
    assert len(index) == len(FAQ + MANY)


def test_a_skipped_text_keeps_its_position():
    with pytest.warns(UserWarning, match="skipped 2 of 3"):
        index = Index([None, "word " * 2001, FAQ[0]], errors="skip")
    with pytest.warns(UserWarning, match="skipped 1 of 2"):
        assert list(map(positions, index.search_many(["", FAQ[0]], errors="skip"))) == [[], [2]]


def test_a_model_without_similarity_is_refused(saved):
    with pytest.raises(ValueError, match="gives no similarity"):
        Index(FAQ, model=saved / "classifier-combined-en-1.safetensors")


def test_threads_search_while_one_adds_and_removes():
    index = Index(FAQ)

    def write():
        for text in MANY:
            index.remove(index.add([text, text])[0])

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(write)
        found = list(pool.map(lambda _: index.search(QUERIES[0])[0].position, range(200)))
    assert (writing.result(), set(found), len(index)) == (None, {0}, len(FAQ + MANY))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "index"


def test_saving_keeps_all_but_what_was_removed(path):
    index = Index(FAQ, ids=list("abcdefgh"), groups=[1, 1, None, "x", 1, 1, 1, 1])
    index.remove([*index.add(["My secret is out"], ["secret id"], ["secret group"]), 7])
    index.save(path)
    loaded = Index.load(path)
    assert b"secret" not in path.read_bytes()
    for one in (index, loaded):
        assert one.add([FAQ[7]], groups=["x"]) == [9]
    for group in (None, 1, "x"):
        assert loaded.search_many(QUERIES, group=group) == index.search_many(QUERIES, group=group)


def test_an_id_that_cannot_be_saved_is_named(path):
    with pytest.raises(ValueError, match="got UUID"):
        Index(FAQ[:1], ids=[uuid4()]).save(path)
    assert not path.exists()


def test_the_texts_are_read_again_under_other_models(path, monkeypatch):
    expected, made = Index(FAQ).search_many(QUERIES), profiles.Profiles.of
    with monkeypatch.context() as patch:
        patch.setattr(profiles.Profiles, "of", lambda batch: made(batch)._replace(vectors=-made(batch).vectors[:, :8]))
        Index(FAQ).save(path)
    assert Index.load(path).search_many(QUERIES) == expected


def test_format_1_still_opens(saved):
    index = Index.load(saved / "index-1.safetensors")
    assert (len(index), index.search(QUERIES[0], group="shop")[0][:3]) == (2, (0, "reset", FAQ[0]))


def test_an_embedder_finds_what_our_vectors_do_not_know(path):
    embedder = ToyEmbedder({"flimp": "quenmire"})
    index = Index(FAQ + FAQ[:1], embedder=embedder.encode)
    hit = index.search("How do I install flimp?")[0]
    index.add(FAQ[:2])
    index.search(FAQ[2])
    index.save(path)
    loaded = Index.load(path, embedder=embedder.encode)
    assert len(embedder.seen) == len(set(embedder.seen))
    assert hit.position == 5 and loaded.search("How do I install flimp?")[0] == hit
    assert hit.similarity == pytest.approx(
        compare("How do I install flimp?", FAQ[5], embedder=embedder.encode).similarity
    )
    other = ToyEmbedder({"flimp": "zorblax"}, width=30).encode
    assert Index.load(path, embedder=other).search("How do I install flimp?")[0].position == 4
    with pytest.warns(UserWarning, match="built with an embedder"):
        assert Index.load(path).search(QUERIES[0])[0].position == 0


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_every_query_gets_a_row(run, folder):
    (folder / "faq.csv").write_text(
        "team,question,answer\na,Where is my parcel?,=On its way\nb,,None\nb,Is it free?,Yes\n"
    )
    (folder / "asked.csv").write_text("team,text\na,Where is my package?\nb,Where is my package?\nc,Is it free?\na,\n")
    made = run("index", "faq.csv", "--column", "question", "--id", "answer", "--group", "team", "-o", "faq.index")
    assert "line 3" in made.stderr
    found = rows(run("search", "faq.index", "asked.csv", "--group", "team", "-k", "2"))
    assert [(row["hit_row"], row["hit_id"], row["label"], bool(row["error"])) for row in found] == [
        ("1", "'=On its way", "paraphrase", False),
        ("3", "Yes", "different", False),
        ("", "", "", False),
        ("", "", "", True),
    ]
    direct = run("search", "faq.csv", "asked.csv", "--column", "question", "--id", "answer", "--group", "team")
    assert rows(direct) == found
    run("search", "faq.index", "asked.csv", "--lang", "he", fails="a saved index keeps")
    run("search", "faq.index", "asked.csv", "-o", "faq.index", fails="faq.index")
