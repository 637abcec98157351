"""Reads and writes Parquet through pyarrow, a batch of rows at a time."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from cwembed.storage import PathLike

from .._base.extras import import_extra
from .._base.parallel import chunked
from .rows import Row, cell_text

Cells = Sequence[Any]

_ROWS_READ = 1024
_ROWS_WRITTEN = 16_384  # in a row group, which is what writing holds in memory
_BUFFER_BYTES = 1 << 16  # with a buffer, pyarrow reads a page at a time, however large the row group
_TYPE_NAMES = {
    frozenset([bool]): "bool",
    frozenset([int]): "int64",
    frozenset([float]): "double",
    frozenset([int, float]): "double",
    frozenset([datetime.datetime]): "timestamp[us]",
    frozenset([datetime.date]): "date32",
    frozenset([datetime.time]): "time64[us]",
    frozenset([datetime.timedelta]): "duration[us]",
}
_LONG_INT = "long int"  # too long for a double


class Layout(NamedTuple):
    """How rows of cells become columns.

    A cell at a position of `copied` is the number of a row in that Parquet file, and stands for all of its columns.
    """

    names: Sequence[str]
    added_types: Sequence[str]  # Arrow's, of the last columns; the others follow their values
    copied: Mapping[int, str]
    in_order: bool  # the numbers are 1, 2, 3 and so on


def pyarrow() -> ModuleType:
    library = import_extra("pyarrow", "parquet", "a Parquet file")
    import_extra("pyarrow.parquet", "parquet", "a Parquet file")
    return library


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except (pyarrow().ArrowException, OSError, UnicodeError) as error:
        raise ValueError(f"{path} is not a Parquet file, or is damaged ({error})") from error


@contextmanager
def _opened(path: str) -> Iterator[Any]:
    reader = pyarrow().parquet.ParquetFile
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder; name one of the Parquet files in it")
    with open(path, "rb") as file:
        with _blaming(path):
            opened = reader(file, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True)
        yield opened


def _batches(path: str, file: Any, size: int) -> Iterator[Any]:
    with _blaming(path):
        for group in range(file.num_row_groups):
            yield from file.iter_batches(size, [group], use_threads=False)


def _values(column: Any, nested: bool) -> list[Any]:
    library = pyarrow()
    if not nested and library.types.is_nested(column.type):
        return [[]] * len(column)
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):  # nanoseconds, or a year past 9999, which Python's times cannot hold
        return column.cast(library.string()).to_pylist()


def _rows(path: str, file: Any, nested: bool) -> Iterator[Row]:
    numbers = count(1)
    for batch in _batches(path, file, _ROWS_READ):
        with _blaming(path):
            columns = [_values(column, nested) for column in batch.columns]
        yield from (Row(next(numbers), list(cells)) for cells in zip(*columns, strict=True))


@contextmanager
def open_rows(path: str, nested: bool) -> Iterator[tuple[list[str], Iterator[Row]]]:
    """Yield the names and the rows. Unless `nested`, lists and structs are left empty."""
    with _opened(path) as file:
        yield file.schema_arrow.names, _rows(path, file, nested)


def row_count(path: str) -> int:
    with _opened(path) as file:
        return int(file.metadata.num_rows)


def _kind(value: Any) -> Any:
    if type(value) is int and abs(value) > 2**53:
        return _LONG_INT if abs(value) < 2**63 else str
    return str if getattr(value, "tzinfo", None) else type(value)


def _inferred_types(rows: Iterable[Cells], width: int) -> list[str]:
    """Give a column the type that all its values have. One of mixed values holds their texts."""
    kinds: list[set[Any]] = [set() for _ in range(width)]
    for row in rows:
        for found, value in zip(kinds, row, strict=True):
            if value is not None:
                found.add(_kind(value))
    return ["int64" if found - {int} == {_LONG_INT} else _TYPE_NAMES.get(frozenset(found), "string") for found in kinds]


def _array(values: Cells, kind: Any) -> Any:
    library = pyarrow()
    if kind == library.string():
        # As UTF-8 already, since JSON may hold half of a character, which Arrow refuses.
        values = [None if value is None else cell_text(value).encode(errors="backslashreplace") for value in values]
    return library.array(values, kind)


class _Copier:
    """Hands out the rows of an input as Arrow holds them, so that no type passes through Python."""

    def __init__(self, path: str, file: Any, in_order: bool) -> None:
        self.schema = file.schema_arrow
        self._path, self._in_order = path, in_order
        self._batches = _batches(path, file, _ROWS_READ)
        self._held = pyarrow().Table.from_batches([] if in_order else list(self._batches), self.schema)

    def columns(self, numbers: Cells) -> list[Any]:
        library = pyarrow()
        if not self._in_order:
            # Slices, since `take` lacks some types, and would join all of a column's batches each time.
            return library.concat_tables(self._held.slice(number - 1, 1) for number in numbers).combine_chunks().columns
        while len(self._held) < len(numbers):
            if (batch := next(self._batches, None)) is None:
                raise ValueError(f"{self._path} changed while it was read")
            self._held = library.concat_tables([self._held, library.Table.from_batches([batch])])
        taken, self._held = self._held.slice(0, len(numbers)), self._held.slice(len(numbers))
        return taken.columns


def write_parquet(path: PathLike, rows: Callable[[], Iterable[Cells]], layout: Layout) -> None:
    """`rows` is called twice: for the types, and for the values."""
    library, (names, added_types, copied, in_order) = pyarrow(), layout
    with ExitStack() as files:
        copiers = {at: _Copier(name, files.enter_context(_opened(name)), in_order) for at, name in copied.items()}
        width = len(names) - sum(len(copier.schema) - 1 for copier in copiers.values())
        given = width - len(added_types)
        type_names = [*_inferred_types((row[:given] for row in rows()), given), *added_types]
        kinds = list(map(library.type_for_alias, type_names))
        fields = chain(
            *(copiers[at].schema if at in copiers else [library.field("", kinds[at])] for at in range(width))
        )
        # pandas keeps its index and its own types in the metadata, which is true only of the same rows.
        metadata = next((copier.schema.metadata for copier in copiers.values() if in_order), None)
        schema = library.schema([field.with_name(name) for field, name in zip(fields, names, strict=True)], metadata)
        file = files.enter_context(open(path, "wb"))
        writer = files.enter_context(library.parquet.ParquetWriter(file, schema, write_page_checksum=True))
        for chunk in chunked(rows(), _ROWS_WRITTEN):
            columns = []
            for at, values in enumerate(zip(*chunk, strict=True)):
                columns += copiers[at].columns(values) if at in copiers else [_array(values, kinds[at])]
            writer.write_table(library.Table.from_arrays(columns, schema=schema))
