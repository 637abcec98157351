"""Public pairs with their labels, as (pairs, array of labels)."""

import gzip
import json

import numpy as np

from recipes.common.sources import tab_rows
from recipes.en.sources import paws_parts, table


def percent(share):
    return f"{100 * share:.1f}"


def rows_of(path):
    """Return a table's rows as dicts."""
    header, *rows = tab_rows(path)
    return [dict(zip(header, row, strict=False)) for row in rows]


def _split(rows, first, label):
    return [tuple(row[first : first + 2]) for row in rows], np.array([label(row) for row in rows])


def msrp(data, part):
    return _split(tab_rows(data / f"en/msrp/msr_paraphrase_{part}.txt")[1:], 3, lambda row: row[0] == "1")


def paws(data):
    """Return the part to fit on and the part to measure on."""
    return [_split(part, 0, lambda row: row[2] == 1) for part in paws_parts(data)]


def sts_dev(data):
    rows = [row for row in tab_rows(data / "en/stsb/sts-dev.csv.gz") if row[1] != "MSRpar"]
    return _split(rows, 5, lambda row: float(row[4]) >= 4)


def headlines(data):
    return _split(tab_rows(data / "he/headline_pairs/dev.tsv")[1:], 0, lambda row: row[2])


def quora(data):
    """The even rows guided settings, and these did not."""
    return _split(table(data, "measure_only/quora")[1::2], 0, lambda row: row[2] == "1")


def demetr(data):
    kinds = "none", "negation", "antonym", "ne_replaced", "numbers_replaced"
    rows = [row for row in table(data, "measure_only/demetr") if row[2].endswith(kinds)]
    return _split(rows, 0, lambda row: row[2] == "none")


def wikipedia_edits(data):
    """Return the validation part; the rest guided settings."""
    return _split(
        [row for row in table(data, "measure_only/wikipedia_edits") if row[4] == "val"], 0, lambda row: row[2]
    )


def hebnli(data, first, second):
    """Each side is `sentence`, the English original, or `translation`."""
    rows = map(json.loads, gzip.decompress((data / "he/hebnli/test.jsonl.gz").read_bytes()).splitlines())
    rows = [(row[f"{first}1"], row[f"{second}2"], row["hebrew_label"]) for row in rows]
    return _split(rows, 0, lambda row: row[2] == "entailment")
