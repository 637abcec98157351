"""What the facts of all languages can mean, and which meanings contradict each other."""

from collections.abc import Mapping
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from ..._base.once import made_once
from ...languages import shared_meanings
from .._fact_records import TABLE_SIZE, Agreement, Form, MeaningTable

NOTHING = "nothing"
# The kinds of difference, in the order in which they are listed, and of Kind in _fact_records.pxd.
KINDS = ("negation", "roles", "number", "name", "modality", "scope", "question", "replaced", "removed", "added")


class Meaning(NamedTuple):
    name: str
    kind: str  # of the difference that it makes
    form: Form
    least_place: int  # how many signs must show that two facts stand in one place
    negates: bool
    is_about_value: bool  # it bounds the nearest value
    keeps_subject: bool  # it says something else if it leaves the subject
    keeps_clause: bool  # or its clause
    is_courtesy: bool
    yields_to_negation: bool  # "can" against "can not" is a difference of negation


class Meanings:
    """The tables of languages/facts/meanings.toml, which explains them."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self.stages: list[str] = tables["stages"].split()
        self.all = [_meaning(NOTHING, {"kind": "replaced"})]
        for family in tables["family"]:
            self.all += [_meaning(name, family) for name in family["meanings"].split()]
        self.numbers = {meaning.name: number for number, meaning in enumerate(self.all)}
        self.agreements = np.zeros((TABLE_SIZE, TABLE_SIZE), dtype=np.uint8)
        self.complements = np.zeros_like(self.agreements)
        for agreement in (Agreement.CLASH, Agreement.DIFFER, Agreement.ALIKE, Agreement.SAME):
            for family in tables["family"]:
                self._fill(self.agreements, family.get(agreement.name.lower(), ()), agreement)
        np.fill_diagonal(self.agreements, Agreement.SAME)
        for family in tables["family"]:
            self._fill(self.complements, family.get("complements", ()), 1)
        records = [meaning._asdict() | {"kind": KINDS.index(meaning.kind)} for meaning in self.all]
        self.table = MeaningTable(records, self.agreements, self.complements)

    def _fill(self, table: Any, lines: list[str], value: int) -> None:
        """Each meaning of a line's part has this value with each of every other part."""
        for line in lines:
            parts = [[self.numbers[name] for name in part.split()] for part in line.split("|")]
            for ones, others in combinations(parts, 2):
                for one, other in product(ones, others):
                    table[one, other] = table[other, one] = value


def _meaning(name: str, family: Mapping[str, Any]) -> Meaning:
    def is_listed(key: str) -> bool:
        return name in family.get(key, "").split()

    return Meaning(
        name=name,
        kind=family["kind"],
        form=Form[family.get("form", "marker").upper()],
        least_place=family.get("least_place", 2),
        negates=is_listed("negate"),
        is_about_value=family.get("about_value", False),
        keeps_subject=is_listed("keep_subject"),
        keeps_clause=is_listed("keep_clause"),
        is_courtesy=family.get("courtesy", False),
        yields_to_negation=family.get("yields_to_negation", False),
    )


@made_once
def meanings() -> Meanings:
    return Meanings(shared_meanings())
