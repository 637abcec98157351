"""Plain Python values from the tables and arrays of pandas, Arrow and Polars, without importing any of them."""

from collections.abc import Iterator
from typing import Any

_ROWS_AT_A_TIME = 4096


def _library(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


def plain_value(value: Any) -> Any:
    """Unwrap an Arrow scalar, which is what indexing or iterating over an Arrow array gives."""
    return value.as_py() if hasattr(value, "as_py") else value


def plain_values(values: Any) -> Any:
    """Turn an Arrow array into a list. Anything else is left as it is."""
    if _library(values) == "pyarrow" and hasattr(values, "to_pylist") and not hasattr(values, "schema"):
        return values.to_pylist()
    return plain_value(values)


def column_names(table: Any) -> list[Any] | None:
    """Return None for what is no table."""
    if _library(table) == "pyarrow":
        return table.schema.names if hasattr(table, "schema") else None
    if _library(table) == "polars" and hasattr(table, "collect"):
        return table.collect_schema().names()
    return list(table.columns) if hasattr(table, "columns") else None


def _arrow_rows(batches: Any) -> Iterator[tuple[Any, ...]]:
    for batch in batches:
        for start in range(0, len(batch), _ROWS_AT_A_TIME):
            yield from zip(*(column.to_pylist() for column in batch.slice(start, _ROWS_AT_A_TIME).columns), strict=True)


class _ArrowRows:
    def __init__(self, table: Any) -> None:
        self._table = table

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return _arrow_rows([self._table])

    def __len__(self) -> int:
        return len(self._table)


def table_rows(table: Any) -> Any:
    """Return what iterates over the rows of a table, by position."""
    if _library(table) == "pyarrow":
        if hasattr(table, "num_rows"):
            return _ArrowRows(table)
        return _arrow_rows(table.to_batches() if hasattr(table, "to_batches") else table)  # a dataset, or a stream
    if _library(table) == "polars":
        return (table.collect() if hasattr(table, "collect") else table).rows()
    if not hasattr(table, "to_numpy"):
        raise ValueError(f"cannot read a {_library(table)} {type(table).__name__}; convert it to pandas or Arrow")
    return table.to_numpy()


def only_column(values: Any, name: str) -> Any:
    """Return the values of an array, or of a table that has one column."""
    names = column_names(values)
    if names is None:
        return plain_values(values)
    if len(names) != 1:
        raise ValueError(f"{name} must be one column, got {names}")
    return [row[0] for row in table_rows(values)]
