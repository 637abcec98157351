"""`compare_documents` and `treematch diff`."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from revisions import figures, written

from treematch import compare_documents
from treematch.cli import main

OLD, NEW = (Path(__file__).parents[2] / "examples" / f"lease-{age}.md" for age in ("old", "new"))
SENTENCES = [
    "The tenant shall pay the rent on the first day of each month.",
    "The landlord shall repair the roof.",
    "The roof shall be repaired by the landlord.",
    "Notices must be given in writing.",
    "Bicycles are stored in the basement, and prams are left in the hall.",
    "Bicycles are stored in the basement.",
    "Prams are left in the hall.",
    "המשכיר יתקן את הגג.",
]
TEXTS = st.lists(
    st.tuples(st.sampled_from(SENTENCES), st.sampled_from([" ", "\n", "\n\n", "\n- "])).map("".join), max_size=8
).map("".join)


def statuses(*documents, **options):
    return [passage.status + "*" * passage.moved for passage in compare_documents(*documents, **options).passages]


def of(*positions):
    return " ".join(SENTENCES[at] for at in positions)


def diff(*arguments, **options):
    return CliRunner().invoke(main, ["diff", *map(str, arguments)], catch_exceptions=False, **options)


def test_the_example():
    found = compare_documents(OLD, NEW)
    assert [(one.status, one.left_line, one.right_line) for one in found.passages if one.status != "same"] == [
        ("changed", 5, 5),
        ("reworded", 6, 6),
        ("removed", 7, None),
        ("changed", 11, 10),
        ("added", None, 12),
    ]
    reasons = [difference for passage in found.passages for difference in passage.differences]
    assert [one.kind for one in reasons] == ["number", "modality"]
    assert [found.texts[1][slice(*one.right_spans[0])] for one in reasons] == [one.right_text for one in reasons]
    assert pickle.loads(pickle.dumps(found)).to_dict() == json.loads(diff(OLD, NEW, "--json").stdout)


@given(TEXTS, TEXTS)
def test_passages_cover_both_documents_once_and_in_order(old, new):
    found = compare_documents(old, new)
    assert found.texts == (old, new) and 0 <= found.reused <= 1
    for side, text in (("left", old), ("right", new)):
        own = [(getattr(one, f"{side}_span"), getattr(one, f"{side}_text"), one.moved) for one in found.passages]
        assert all(cut == (text[slice(*span)] if span else "") for span, cut, _ in own)
        spans = [span for span, _, _ in own if span]
        covered = "".join(text[slice(*span)] for span in (sorted(spans) if side == "left" else spans))
        assert list(filter(str.isalpha, covered)) == list(filter(str.isalpha, text))
        staying = [span for span, _, moved in own if span and not moved]
        assert staying == sorted(staying)
    assert all(bool(one.differences) == (one.status == "changed") for one in found.passages)


def test_splits_joins_and_moves():
    assert statuses(of(0, 4), of(0, 5, 6)) == statuses(of(0, 5, 6), of(0, 4)) == ["same", "reworded"]
    assert statuses(of(0, 3, 4, 1), of(2, 0, 3, 4)) == ["reworded*", "same", "same", "same"]


def test_one_copy_of_boilerplate_changes():
    notice = "Call 555 for help."
    old, new = ([f"Part {at} is here. {notice}" for at in range(30)] for _ in range(2))
    new[17] = new[17].replace("555", "556")
    found = [
        one for one in compare_documents("\n".join(old), "\n".join(new)).passages if one.status != "same" or one.moved
    ]
    assert [(one.status, one.left_line, one.right_line) for one in found] == [("changed", 18, 18)]


def test_a_sentence_that_changed_in_all_its_copies():
    assert statuses("The fee is 5 euros. " * 300, "The fee is 6 euros. " * 300) == ["changed"] * 300


def test_markup_wrapping_and_numbering_do_not_count(tmp_path):
    (tmp_path / "a.html").write_text("<ol><li>It doesn&#39;t open.<li>It is <em>closed</em>\n for good.</ol>")
    (tmp_path / "a.md").write_text("* It doesn't **open**.\n* It is closed for good.")
    for other in (tmp_path / "a.md", "7. It doesn't\n   open.\n8. It is closed for good."):
        assert statuses(tmp_path / "a.html", other) == ["same", "same"]


def test_empty_documents():
    assert (statuses("", of(0, 1)), statuses(of(0), " \n"), statuses("", "")) == (["added"] * 2, ["removed"], [])
    assert compare_documents(of(0), "").reused == compare_documents("", of(0)).reused == 0


def test_a_sentence_in_another_script_stops_nothing():
    english = of(0, 1, 3, 4) * 2
    assert statuses(f"{english}\n\nШтраф 40 евро.", f"{english}\n\nШтраф 400 евро.")[-1] == "changed"
    with pytest.raises(ValueError, match="script"):
        compare_documents("Штраф 40 евро.", "Штраф 400 евро.")


def test_a_document_against_its_translation():
    english = "The government approved the budget. The road was closed. The fine is 40 euros."
    assert statuses(english, "הממשלה אישרה את התקציב. הקנס הוא 400 אירו.") == ["reworded", "removed", "changed"]


def test_reuse_counts_clauses_and_not_the_subject():
    source = "Green plants capture sunlight with a pigment in their leaves, and store its energy as sugar. " + of(0, 3)
    taken = "As we saw in class on Monday, green plants capture sunlight with a pigment in their leaves."
    honest = "Sugar is what a leaf makes all day, and without the sun no plant would have any energy."
    shares = [compare_documents(source, text).reused for text in (honest, taken, source)]
    assert shares[0] < 0.15 and 0.4 < shares[1] < 0.8 and shares[2] == 1


@pytest.mark.parametrize("lang", ["en", "he"])
def test_revised_documents(lang):
    found = figures(written(f"{lang}-dev"))
    assert found["paired"] > 0.96 and found["same"] > 0.99 and found["changed"] > 0.85 and found["reworded"] > 0.7


def test_workers_and_models(saved):
    old = " ".join(f"Room {at} was painted green in the spring by the owner." for at in range(1500))
    new = old.replace("0 was painted green", "0 was not painted green")
    assert compare_documents(old, new, workers=2).to_dict() == compare_documents(old, new).to_dict()
    assert statuses(old, new).count("changed") == 150
    assert statuses(OLD, NEW, model=saved / "classifier-combined-en-1.safetensors").count("same") == 5


def test_the_command_leads_with_meaning_and_tells_by_its_status(tmp_path):
    result = diff(OLD, NEW)
    titles = [entry.split()[0] for entry in result.stdout.split("\n\n")[:-1]]
    assert (result.exit_code, titles) == (1, ["changed", "removed", "changed", "added", "reworded"])
    assert f"{OLD}:11 → {NEW}:10" in result.stdout and "modality: shall → may" in result.stdout
    (tmp_path / "a.txt").write_text(of(0, 1))
    assert diff(tmp_path / "a.txt", "-", input=of(2, 0)).exit_code == 0
    (tmp_path / "a.pdf").write_text("%PDF-1.4")
    for trouble in (
        [OLD, tmp_path / "a.pdf"],
        [OLD, tmp_path / "absent"],
        [OLD, NEW, "--html", NEW],
        ["-", "-"],
        [OLD],
    ):
        assert diff(*trouble).exit_code == 2


def test_compare_points_to_diff(run):
    assert "treematch diff" in run("compare", "faq.txt", "questions.txt").stderr


def test_the_page_folds_marks_and_escapes():
    same = " ".join(f"Room {at} is <b>green</b>." for at in range(9))
    page = compare_documents(
        f"{same} The fine is 40 euros.", f"{same} The fine is 400 euros. <script>x</script>\x1b"
    ).to_html()
    assert "8 unchanged passages" in page and "<mark>400 euros</mark>" in page
    assert not any(text in page for text in ("<script", "<b>green", "\x1b", "http:", "https:"))
    assert 'dir="rtl" lang="he"' in compare_documents(of(7), "המשכיר לא יתקן את הגג.").to_html()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_as_a_git_difftool(tmp_path):
    def git(*arguments):
        return subprocess.run(
            ["git", *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8", check=True
        ).stdout

    git("init")
    shutil.copy(OLD, tmp_path / "lease.md")
    git("add", "lease.md")
    shutil.copy(NEW, tmp_path / "lease.md")
    git("config", "difftool.treematch.cmd", f'"{sys.executable}" -m treematch diff "$LOCAL" "$REMOTE"')
    assert "modality: shall → may" in git("difftool", "-y", "-t", "treematch")


def test_an_accent_is_the_same_however_it_is_encoded():
    (passage,) = compare_documents("The caf\u00e9 is closed.", "The cafe\u0301 is closed.").passages
    assert passage.status == "same"
