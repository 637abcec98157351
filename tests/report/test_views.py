import json
import re
from html.parser import HTMLParser

import pytest

from treematch import compare
from treematch.report import comparison
from treematch.report.drawing import draw
from treematch.report.phrases import with_whole_phrases


def view(lang="en", last="<b>"):
    """((The gate) (is locked)) against ((the gate) (is (last locked)))."""
    left, right = ["The", "gate", "is", "locked"], ["the", "gate", "is", last, "locked"]
    links = [(0, 0), (1, 1), (2, 2), (3, 4)]
    return {
        "lang": lang,
        "langs": [lang, lang],
        "support": [0.25, 0.5],
        "similarity": 0.75,
        "label": "different",
        "probability": 0.125,
        "texts": [" ".join(left), " ".join(right)],
        "trees": [
            {"words": left, "parents": [4, 4, 5, 5, 6, 6, -1]},
            {"words": right, "parents": [5, 5, 7, 6, 6, 8, 7, 8, -1]},
        ],
        "pairs": [
            {"left": a, "right": b, "distance": a / 10, "left_text": left[a], "right_text": right[b]} for a, b in links
        ],
        "unmatched": [[], [3]],
        "differences": [
            {"kind": "added", "left_text": "", "right_text": last, "left_positions": [], "right_positions": [3]}
        ],
    }


def tags(page):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: found.add(tag)
    parser.feed(page)
    return found


def test_words_of_a_shared_subtree_become_one_pair():
    pairs = with_whole_phrases(view())["pairs"]
    assert [(pair["left"], pair["right"], pair["right_text"]) for pair in pairs] == [
        (4, 5, "the gate"),
        (2, 2, "is"),
        (3, 4, "locked"),
    ]
    assert pairs[0]["distance"] == pytest.approx(0.05)


def test_pairs_are_told_by_number_and_not_only_by_colour():
    drawing = draw(with_whole_phrases(view()))
    assert [box.pair for box in drawing.boxes] == [1, 2, 3, 1, 2, 0, 3]
    assert [badge.pair for badge in drawing.badges] == [1, 2, 3, 1, 2, 3]
    assert [word.text for word in drawing.words if word.differs] == ["<b>"]


def test_hebrew_is_mirrored():
    english, hebrew = draw(view()), draw(view("he"))
    assert [hebrew.width - word.x for word in hebrew.words] == pytest.approx([w.x for w in english.words], abs=0.11)
    assert 'dir="rtl"' in comparison.html_page(view("he"))


@pytest.mark.parametrize("render", [comparison.html_page, comparison.html_fragment])
def test_html_is_self_contained_and_keeps_text_as_text(render):
    page = render(view(last='<script>"\ud83d</script>'))
    assert tags(page) == tags(render(view(last="not")))
    assert not re.search(rb"src=|href=|url\(|@import", page.encode())


def test_colour_is_all_that_a_terminal_is_sent():
    hostile = view(last="\x1b[2J")
    plain, coloured = comparison.text(hostile), comparison.text(hostile, colour=True)
    assert "\x1b" not in plain
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == plain != coloured


def test_the_compare_command(run, folder, monkeypatch):
    texts = "The gate is locked", "The gate is not locked"
    result = compare(*texts)
    assert run("compare", *texts, "--html", "page.html").stdout == f"{result}\n"
    assert "svg" in tags((folder / "page.html").read_text())
    assert json.loads(run("compare", *texts, "--json").stdout) == json.loads(json.dumps(result.to_dict()))
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in run("compare", *texts, color=True).stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in run("compare", *texts, color=True).stdout
    run("compare", "a", " ", fails="blank")
    run("compare", *texts, "--html", "nowhere/page.html", fails="no folder")
