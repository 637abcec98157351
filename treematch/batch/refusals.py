"""The `--errors` option of the commands that read a whole table."""

import warnings

from .rows import Row, Table


class Refusals:
    """Stops at a file's first bad row, or with `errors="skip"` counts them for one warning."""

    def __init__(self, table: Table, errors: str) -> None:
        self.count = 0
        self._table, self._errors, self._first = table, errors, ""

    def add(self, row: Row, cause: object) -> None:
        self._first = self._first or f"{self._table.place(row.line)}: {cause}"
        if self._errors == "raise":
            raise ValueError(f"{self._first} (--errors skip leaves such rows out)")
        self.count += 1

    def warn(self) -> None:
        if self.count:
            warnings.warn(f"skipped {self.count:,} row(s); the first was {self._first}", stacklevel=1)
