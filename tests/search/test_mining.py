import csv
import datetime
import json
from itertools import combinations, product

import numpy as np
import pytest

from treematch import cluster, compare, compare_pairs, mine, score_pairs
from treematch.paraphrase.judge import Judge
from treematch.search import links, mining, partners, screening

SAME = "The ferry leaves the harbour at noon."


@pytest.fixture(scope="module")
def texts(example_pairs):
    return [text for pair in example_pairs for text in pair]


@pytest.fixture
def by_candidates(monkeypatch):
    """Treat a small collection as a large one."""
    monkeypatch.setattr(links, "_JUDGE_ALL_UP_TO", 0)
    monkeypatch.setattr(links, "_FIRST_CANDIDATES", 0)


def near_copies(count):
    """Distinct strings with the same words."""
    return [SAME.replace(" ", " " * (1 + at // 20), 1) + " " * (at % 20) for at in range(count)]


def positions(pairs):
    return sorted(pairs[["i", "j"]].tolist())


def test_a_small_collection_gives_what_scoring_every_pair_does(texts):
    every = list(combinations(range(len(texts)), 2))
    chances = score_pairs([(texts[i], texts[j]) for i, j in every])
    pairs = mine(texts, threshold=0.3)
    assert {(i, j): chance for i, j, chance in pairs.tolist()} == {
        pair: chance for pair, chance in zip(every, chances, strict=True) if chance >= 0.3
    }
    assert len(pairs) and np.all(np.diff(pairs["probability"]) <= 0)


def test_partial_adds_that_labels_probability(texts):
    pairs = mine(texts, accept="partial")
    comparisons = compare_pairs([(texts[i], texts[j]) for i, j, _ in pairs])
    assert pairs["probability"] == pytest.approx([1 - item.probabilities["different"] for item in comparisons])
    assert set(positions(mine(texts))) < set(positions(pairs))


def test_candidates_find_the_same_and_parse_each_text_once(texts, monkeypatch, request):
    expected = mine(texts + texts[:3])
    request.getfixturevalue("by_candidates")
    parsed, read = [], Judge.analyze
    monkeypatch.setattr(Judge, "analyze", lambda judge, chunk, lang: parsed.extend(chunk) or read(judge, chunk, lang))
    found = mine(texts + texts[:3], workers=2)
    assert sorted(parsed) == sorted(set(texts))
    assert set(found.tolist()) <= set(expected.tolist()) and len(found) > 0.7 * len(expected)
    assert np.array_equal(found, mine(texts + texts[:3]))


def test_copies(by_candidates):
    assert positions(mine([SAME] * 4)) == list(combinations(range(4), 2))
    assert set(cluster([SAME] * 20_000)) == {0}
    assert len(mine(near_copies(60))) == 60 * 59 // 2
    assert len(set(cluster(near_copies(300)))) == 1


def test_caps_are_reported(by_candidates, monkeypatch):
    with pytest.warns(UserWarning, match="cap of 10 neighbors"):
        assert len(mine(near_copies(40), neighbors=10)) < 40 * 39 // 2
    monkeypatch.setattr(mining, "MAX_PAIRS", 1000)
    with pytest.raises(ValueError, match="cluster"):
        mine([SAME] * 100)


def test_limits_apply_before_candidates_are_cut(by_candidates):
    crowd = near_copies(50)
    assert len(mine(crowd, sources=["a"] * 49 + ["b"], neighbors=49)) == 49
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(days=7 * (at % 25)) for at in range(50)]
    assert positions(mine(crowd, times=days, within="1d", neighbors=2)) == [(at, at + 25) for at in range(25)]


@pytest.mark.parametrize(
    ("times", "within"),
    [
        (["2024-03-14T08:00", "2024-03-14 14:00:00", "2024/03/14 20:01"], "6h"),
        (["14 Mar 2024", "Thu, 14 Mar 2024 06:00:00", "14 March 2024 12:01"], 21_600),
        (["2024-03-14T08:00Z", "2024-03-14T16:00+02:00", "2024-03-14T15:01-05:00"], "5h 60min"),
        (np.array(["2024-03-14T08", "2024-03-14T14", "2024-03-14T21"], "datetime64[ns]"), np.timedelta64(6, "h")),
        (["2030-01-01T10:00:00+0200", "2030-01-01T13:59:59.5Z", "20300101T200100+00"], "6h"),
        (["2030-01-01 8:00 AM", "2030-01-01 2:00 PM", "2030-01-01 20:01:00.123456789"], "6h"),
        *(([(1_700_000_000 + gone) * unit for gone in (0, 21_600, 43_201)], "6h") for unit in (1, 10**3, 10**6, 10**9)),
        ([0, 21_600, 43_201.5], datetime.timedelta(hours=6)),
    ],
)
def test_forms_of_time(times, within):
    assert positions(mine([SAME] * 3, times=times, within=within)) == [(0, 1)]


def test_against_others(texts, request):
    left, right = texts[::2], texts[1::2] + texts[:1]
    every = list(product(range(len(left)), range(len(right))))
    chances = score_pairs([(left[i], right[j]) for i, j in every])
    assert positions(mine(left, right)) == [pair for pair, chance in zip(every, chances, strict=True) if chance >= 0.5]
    request.getfixturevalue("by_candidates")
    assert (0, len(right) - 1) in positions(mine(left, right))
    assert positions(mine([SAME], [SAME, SAME], sources=["a"], other_sources=["a", "b"])) == [(0, 1)]


def test_each_member_passes_against_its_representative(texts):
    rows = texts * 3
    sources, times = [at % 3 for at in range(len(rows))], [at % 7 for at in range(len(rows))]
    options = {"accept": "partial", "sources": sources, "times": times, "within": 4}
    groups = cluster(rows, **options)
    members = {tuple(sorted((at, group))) for at, group in enumerate(groups) if at != group}
    accepted = set(positions(mine(rows, **options)))
    assert members and members <= accepted
    assert np.array_equal(groups[groups], groups)
    assert not accepted & set(combinations(sorted(set(groups)), 2))


def test_languages_are_mined_apart():
    hebrew = "הממשלה אישרה את התקציב"
    assert list(cluster([hebrew, SAME, hebrew + " ", SAME])) == [0, 1, 0, 1]


def test_unusable_texts():
    pandas = pytest.importorskip("pandas", reason="needs pandas")
    series = pandas.Series([SAME, None, SAME, "a " * 20_000, "Привет мир"], index=[4, 2, 0, 1, 3])
    with pytest.raises(ValueError, match=r"text 1: .*blank"):
        mine(series)
    with pytest.raises(ValueError, match="text 1 of others"):
        mine([SAME], series)
    with pytest.warns(UserWarning, match="skipped 3 of 5"):
        assert list(cluster(series, errors="skip")) == [0, -1, 0, -1, -1]
    assert len(mine([])) == len(cluster([])) == len(mine([SAME])) == len(mine(iter([SAME]), [])) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"texts": SAME}, "must be a sequence"),
        ({"threshold": 2}, "threshold"),
        ({"accept": "all"}, "accept"),
        ({"neighbors": 0}, "neighbors"),
        ({"sources": ["a"]}, "1 entries for 2 texts"),
        ({"within": "6h"}, "go together"),
        ({"times": [1, 2], "within": "soon"}, "'6h'"),
        ({"times": ["03/04/2015"] * 2, "within": "6h"}, "text 0: .*ISO"),
        ({"times": ["2015-04-03T10:00", "2015-04-03T10:00Z"], "within": "6h"}, "text 1: .*zone"),
        ({"others": [SAME], "sources": ["a", "b"]}, "other_sources"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        mine(**{"texts": [SAME, SAME], **options})


def test_a_large_collection_is_searched_by_cells(texts, by_candidates, monkeypatch):
    expected = mine(texts + near_copies(30))
    monkeypatch.setattr(links, "EXACT_UP_TO", 0)
    assert np.array_equal(mine(texts + near_copies(30)), expected)  # so few cells that all are visited


@pytest.fixture
def judged(monkeypatch):
    """The number of pairs in each call of the model."""
    counts, scores = [], Judge.scores
    monkeypatch.setattr(Judge, "scores", lambda *call: counts.append(len(call[-1])) or scores(*call))
    return counts


ORDERS = [f"Order {number} was shipped today." for number in range(1000, 1040)]


def test_changed_values_are_not_judged(by_candidates, judged):
    texts = [*ORDERS, "Order 1007 was shipped today!", "The road is 5 km long.", "The road is 5000 m long."]
    assert positions(mine(texts)) == [(7, 40), (41, 42)]
    assert sum(judged) < 10


@pytest.mark.parametrize("options", [{"threshold": 0}, {"accept": "similar"}])
def test_changed_values_are_judged_where_they_may_pass(by_candidates, options):
    assert len(mine(ORDERS[:5], **options)) == 10


def test_added_clauses_are_not_screened_out(by_candidates, judged, monkeypatch):
    monkeypatch.setattr(screening, "_WIDEST_GAPS", (0,))
    texts = [SAME, f"{SAME[:-1]}, carrying tourists and their bicycles."]
    assert not len(mine(texts)) and not sum(judged)
    assert len(mine(texts, accept="partial")) == len(mine(texts, threshold=0)) == 1


@pytest.mark.parametrize(("accepted_up_to", "widest"), [(0, 1.4), (2, 2), (3, 3), (9, 4.5)])
def test_the_screen_opens_as_far_as_the_model_accepts(accepted_up_to, widest):
    gaps = np.r_[np.linspace(-1, 6, 10_000), np.inf]
    assert screening.widest_gap(gaps, lambda some: gaps[some] <= accepted_up_to) == widest


def test_templates_are_searched_by_cells(by_candidates, monkeypatch):
    texts = [*ORDERS, "Order 1007 was shipped today!", *near_copies(2)]
    monkeypatch.setattr(links, "_TEMPLATES_FROM", 0)
    assert positions(mine(texts)) == [(7, 40), (41, 42)]


def test_many_candidates_are_judged_only_against_representatives(by_candidates, judged, monkeypatch):
    monkeypatch.setattr(partners, "_JUDGE_FIRST_UP_TO", 0)
    monkeypatch.setattr(partners, "_PAIRS_AHEAD", 1)
    assert len(set(cluster(near_copies(300)))) == 1
    assert sum(judged) == 299


@pytest.mark.parametrize("limits", [False, True])
def test_judging_lazily_keeps_the_promises_of_cluster(texts, by_candidates, monkeypatch, limits):
    monkeypatch.setattr(partners, "_JUDGE_FIRST_UP_TO", 0)
    rows = texts * 2 + near_copies(40) + ORDERS
    every = np.arange(len(rows))
    options = {"sources": every % 3, "times": every % 7, "within": 4} if limits else {}
    groups = cluster(rows, **options)
    members = np.flatnonzero(groups != every)
    assert len(members) > 40 and np.array_equal(groups[groups], groups)
    assert min(score_pairs([(rows[at], rows[groups[at]]) for at in members])) >= 0.5
    assert not set(positions(mine(rows, **options))) & set(combinations(sorted(set(groups)), 2))
    if limits:
        assert np.all(members % 3 != groups[members] % 3) and np.all(abs(members % 7 - groups[members] % 7) <= 4)
    monkeypatch.setattr(partners, "_PAIRS_AHEAD", 1)
    assert np.array_equal(cluster(rows, workers=2, **options), groups)


def table(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def test_the_command_writes_both_rows(run, folder):
    rows = table((folder / "headlines.tsv").read_text())
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    expected = mine(columns["headline"], sources=columns["site"], times=columns["time"], within="6h", threshold=0)
    flags = "--source", "site", "--time", "time", "--within", "6h", "--threshold", "0", "--html", "page.html"
    pairs = table(run("mine", "headlines.tsv", *flags).stdout)
    assert [(int(pair["row_1"]) - 1, int(pair["row_2"]) - 1) for pair in pairs] == expected[["i", "j"]].tolist()
    for pair, side, name in product(pairs, "12", columns):
        assert pair[f"{name}_{side}"] == columns[name][int(pair[f"row_{side}"]) - 1]
    assert list(pairs[0])[-2:] == ["probability", "label"]
    assert (folder / "page.html").read_text().count("<h3>") == len(pairs) > 0


def test_the_command_clusters_every_row(run):
    result = run("mine", "-", "--clusters", "--html", "page.html", input=f"id,text\n1,{SAME}\n2,\n3,Hello\n4,{SAME}\n")
    assert result.stdout == f"id,text,cluster,cluster_size\n1,{SAME},1,2\n2,,,\n3,Hello,3,1\n4,{SAME},1,2\n"
    assert "standard input, line 3: the text is blank" in result.stderr


def test_the_command_against_another_file(run, folder):
    run("mine", "-", "--against", "faq.txt", "-o", "out.jsonl", input="Hello\nWhere is my parcel?\n")
    best = json.loads((folder / "out.jsonl").read_text().splitlines()[0])
    assert (best["row_1"], best["row_2"], best["text_2"], best["label"]) == (2, 3, "Where is my parcel?", "paraphrase")
    run("mine", "faq.txt", "--against", "pairs.csv", fails="--against-column")
    run("mine", "faq.txt", "--against", "questions.txt", "-o", "questions.txt", fails="would be overwritten")


@pytest.mark.parametrize("unit", [10**3, 10**6, 10**9])
@pytest.mark.parametrize("flags", [[], ["--time-format", "unix"]])
def test_the_command_reads_times_as_pandas_writes_them(run, unit, flags):
    lines = [json.dumps({"text": SAME, "at": (1_700_000_000 + 3600 * hours) * unit}) for hours in (0, 5, 12)]
    found = run("mine", "-", "--time", "at", "--within", "6h", *flags, input="\n".join(lines)).stdout
    assert (json.loads(found)["row_1"], json.loads(found)["row_2"]) == (1, 2)


def test_a_bare_within_counts_the_unit_of_the_times():
    with pytest.warns(UserWarning, match="milliseconds"):
        assert positions(mine([SAME] * 3, times=[17 * 10**11 + gone for gone in (0, 5, 20)], within=10)) == [(0, 1)]


def test_ambiguous_times_need_a_format(run):
    text = f"text,day\n{SAME},03/04/2015\n{SAME},04/04/2015\n"
    arguments = "mine", "-", "--time", "day", "--within", "2d"
    assert "line 2" in run(*arguments, input=text, fails="--time-format").stderr
    assert len(run(*arguments, "--time-format", "%d/%m/%Y", input=text).stdout.splitlines()) == 2
    assert len(run(*arguments, "--time-format", "%m/%d/%Y", input=text).stdout.splitlines()) == 1


STORIES = [
    "Snow closes the mountain road",
    "Drivers stranded as snow blocks the mountain pass",
    "The bank cuts its rates",
]


def test_similar_goes_by_similarity():
    (pair,) = mine(STORIES, accept="similar")
    found = compare(*STORIES[:2])
    assert pair.item() == (0, 1, found.probability, found.similarity) and found.probability < 0.5
    assert mine([], accept="similar").dtype.names == ("i", "j", "probability", "similarity")


def test_equal_texts_are_one_story_whatever_their_source():
    texts, sources = [STORIES[0], STORIES[1], STORIES[1], STORIES[2], STORIES[2], STORIES[2]], list("abaccc")
    groups = cluster(texts, accept="similar", sources=sources, times=[0, 0, 0, 0, 5, 99], within=10)
    assert len({*groups[:3]}) == 1 and groups[3:].tolist() == [3, 3, 5]


def test_the_page_shows_the_clusters_largest_first(run, folder):
    (folder / "texts.txt").write_text("\n".join(["Is <b> a tag?"] * 2 + STORIES + STORIES[:1]))
    run("mine", "texts.txt", "--accept", "similar", "--clusters", "--html", "page.html")
    page = (folder / "page.html").read_text(encoding="utf-8")
    assert page.index(STORIES[1]) < page.index("Is &lt;b&gt; a tag?") and STORIES[2] not in page
