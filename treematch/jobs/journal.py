"""The files of an unfinished run, from which it can go on.

OUT.partial has the rows so far. OUT.journal is JSON Lines: first the format version and what the run was given, then
for each block of OUT.partial its size, its checksum and its rows' results; from version 2, that checksum covers the
results too. Both files only grow, so whatever a kill, a full disk or a power cut leaves of them starts with blocks that
check out, and the rest is dropped.
"""

import json
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from ..tables.row_format import RowFormat
from ..tables.writing import publish

_KIND = "score journal"
_VERSION = 2


def unfinished_paths(output: str) -> tuple[str, str]:
    return f"{output}.partial", f"{output}.journal"


def _lock(file: IO[bytes], output: str) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another run is writing {output}") from None
        except OSError:
            pass  # some network file systems have no locks


def _entry(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        if line.endswith(b"\n") and isinstance(entry := json.loads(line), dict):
            return entry
    return None


def _is_block(entry: dict[str, Any]) -> bool:
    return entry.keys() == {"bytes", "crc", "results"} and type(entry["bytes"]) is int and 0 <= entry["bytes"] < 2**32


class Journal:
    """A context in which `output` is written. `given` maps "input", "model" and so on to what identifies them."""

    def __init__(self, output: str, given: Mapping[str, Any]) -> None:
        self._output = output
        self._given = json.loads(json.dumps(given))
        self._version = _VERSION
        self._paths = [Path(path) for path in unfinished_paths(output)]

    def __enter__(self) -> "Journal":
        with ExitStack() as files:
            # Unbuffered, so that closing after a full disk has nothing left to fail on.
            self._rows, self._journal = (files.enter_context(path.open("ab", buffering=0)) for path in self._paths)
            _lock(self._journal, self._output)
            self._files = files.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def start(self) -> None:
        self._version = _VERSION
        self._rows.truncate(0)
        self._journal.truncate(0)
        self._note({"kind": _KIND, "version": _VERSION, "given": self._given})

    def resume(self) -> Iterator[list[Any]]:
        """Yield the results of each sound block, and then stand ready to append."""
        with self._paths[0].open("rb") as rows, self._paths[1].open("rb") as journal:
            opening = _entry(journal.readline())
            if opening is None:
                return
            self._check(opening)
            self._version = opening["version"]  # a run goes on in the format that it began in
            ends = 0, journal.tell()
            while (block := _entry(journal.readline())) and _is_block(block):
                data = rows.read(block["bytes"])
                if (len(data), self._checksum(data, block["results"])) != (block["bytes"], block["crc"]):
                    break
                ends = rows.tell(), journal.tell()
                yield block["results"]
        self._rows.truncate(ends[0])
        self._journal.truncate(ends[1])

    def _check(self, opening: dict[str, Any]) -> None:
        advice = "run without --resume to start again"
        if opening.get("kind") != _KIND or opening.get("version") not in range(1, _VERSION + 1):
            raise ValueError(f"cannot resume {self._output}: another release wrote {self._paths[1]}; {advice}")
        for what, value in self._given.items():
            if opening.get("given", {}).get(what) != value:
                raise ValueError(f"cannot resume {self._output}: the {what} changed since it was begun; {advice}")

    def _checksum(self, data: bytes, results: list[Any]) -> int:
        return zlib.crc32(json.dumps(results).encode() if self._version > 1 else b"", zlib.crc32(data))

    def append(self, data: bytes, results: list[Any]) -> None:
        self._write(self._rows, data)
        self._note({"bytes": len(data), "crc": self._checksum(data, results), "results": results})

    def _note(self, entry: dict[str, Any]) -> None:
        self._write(self._journal, json.dumps(entry, separators=(",", ":")).encode() + b"\n")

    def _write(self, file: IO[bytes], data: bytes) -> None:
        try:
            while data:
                data = data[file.write(data) :]
        except OSError as error:
            advice = "; the rows so far are kept for --resume" if self._given["input"] else ""
            raise OSError(error.errno, f"{error.strerror}{advice}", file.name) from error

    def finish(self, row_format: RowFormat) -> None:
        self._rows.close()
        publish(self._paths[0], self._output, row_format)
        self.discard()

    def discard(self) -> None:
        self._files.close()
        for path in self._paths:
            path.unlink(missing_ok=True)
