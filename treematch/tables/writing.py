"""Writes a result file, which appears only when it is complete."""

import os
import shutil
import sys
from collections.abc import Iterable
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from cwembed.files import is_compressed, open_output
from cwembed.storage import replacing, writing

from .._base.parallel import chunked
from . import parquet, workbooks
from .drafts import read_draft
from .row_format import Extended, RowFormat


def _write_array(objects: Iterable[bytes], file: BufferedIOBase) -> None:
    file.write(b"[")
    for at, line in enumerate(objects):
        file.write((b",\n" if at else b"\n") + line.rstrip(b"\n"))
    file.write(b"\n]\n")


def publish(draft: Path, path: str, row_format: RowFormat) -> None:
    """Make a complete draft the file `path`."""
    format = row_format.style.format
    if format == "xlsx":
        with replacing(path) as temporary:
            workbooks.write_workbook(temporary, read_draft(draft))
    elif format == "parquet":
        with replacing(path) as temporary:
            parquet.write_parquet(temporary, partial(read_draft, draft), row_format.layout)
    elif format == "json" or is_compressed(path):
        with draft.open("rb") as lines, open_output(path) as file:
            (_write_array if format == "json" else shutil.copyfileobj)(lines, file)
    else:
        with writing(path), draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    draft.unlink(missing_ok=True)


def print_bytes(data: bytes) -> None:
    with writing("standard output"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def write_rows(path: str | None, row_format: RowFormat, rows: Iterable[Extended]) -> None:
    """Write a whole table to `path`, or else to standard output."""
    blocks = map(row_format.rows, chunked(rows, 1000))
    if path is None:
        print_bytes(row_format.start())
        for block in blocks:
            print_bytes(block)
        return
    draft = Path(f"{path}.{os.getpid()}.partial")
    try:
        with writing(path), draft.open("xb") as file:
            file.write(row_format.start())
            file.writelines(blocks)
        publish(draft, path, row_format)
    finally:
        draft.unlink(missing_ok=True)
