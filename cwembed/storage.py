"""Saved files: safetensors arrays, with a kind, a format version, JSON settings and a checksum."""

import json
import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

PathLike = str | os.PathLike[str]
Arrays = dict[str, NDArray[Any]]
Settings = dict[str, Any]

_HEADER_KEY = "treematch"
# No UTF-8 text holds this byte, so any word can be stored.
_SEPARATOR = b"\xff"


class Saved(NamedTuple):
    kind: str
    version: int
    arrays: Arrays
    settings: Settings


class TooNewError(ValueError):
    """A sound file that holds something which only a later release knows."""


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless path now, before long work whose result is to go there."""
    target = Path(path)
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {target}: there is no folder {target.parent}")
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {target}: it is a folder")
    # The finished file takes this name by a rename, which would put it in place of a link or a device.
    if path == "-" or target.is_symlink() or (target.exists() and not target.is_file()):
        raise ValueError(f"cannot write {target}: it is a link or a stream; name a regular file")
    if not os.access(target.parent, os.W_OK):
        raise PermissionError(f"cannot write {target}: the folder {target.parent} is read-only")


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Name `path` in a failure to write, where the system names a temporary file or none."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise OSError(error.errno, cause, os.fspath(path)) from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary name beside `path`, and rename it to `path` if the block succeeds."""
    check_writable(path)
    target = Path(path)
    temporary = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
    try:
        with writing(path):
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _checksum(header: Mapping[str, Any], arrays: Arrays) -> int:
    layout = {name: [array.dtype.name, array.shape] for name, array in arrays.items()}
    checksum = zlib.crc32(json.dumps([header, layout], sort_keys=True).encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].data, checksum)
    return checksum


def _check_finite(arrays: Arrays) -> None:
    for name, array in arrays.items():
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise ValueError(f"the array {name!r} holds NaN or infinity")


def write(path: PathLike, kind: str, version: int, arrays: Arrays, settings: Settings) -> None:
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    _check_finite(contiguous)
    # The checksum is of the settings as they will be read, with strings for keys.
    header = json.loads(json.dumps({"kind": kind, "version": version, "settings": settings}, allow_nan=False))
    header["checksum"] = _checksum(header, contiguous)
    with replacing(path) as temporary:
        temporary.write_bytes(safetensors.numpy.save(contiguous, {_HEADER_KEY: json.dumps(header, sort_keys=True)}))


def is_saved(path: PathLike) -> bool:
    """Tell a safetensors file, which starts with the 8-byte length of a JSON object, from any other."""
    if not os.path.isfile(path):
        return False  # looking into a pipe would use up its first bytes
    with open(path, "rb") as file:
        start = file.read(64)
    # Either mark will do, so that a file with one of them overwritten is still known, and refused as damaged.
    return start[4:9] == b"\0\0\0\0{" or b'{"%s":"' % _HEADER_KEY.encode() in start


def saved_kind(path: PathLike) -> str | None:
    """Return the kind of one of our files without reading its arrays, and None for any other file."""
    if not is_saved(path):
        return None
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            return str(json.loads((file.metadata() or {})[_HEADER_KEY])["kind"])
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        return None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"a setting is {name}")


def read(path: PathLike, newest: Mapping[str, int]) -> Saved:
    """Read a file of one of the kinds in `newest`, which maps each to its latest format version."""
    wanted = " or ".join(newest)
    with open(path, "rb"):  # for the usual OSError, which names the file
        pass
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})[_HEADER_KEY], parse_constant=_refuse_constant)
            kind, version, settings = str(header["kind"]), int(header["version"]), header["settings"]
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a saved {wanted} file, or is damaged ({error})") from error
    # Early versions have just these three keys. A fourth of any name is a checksum, so damage cannot hide one.
    is_sound = len(header) == 3 or header.pop("checksum", None) == _checksum(header, arrays)
    if version > newest.get(kind, version):
        doubt = "" if is_sound else "is damaged, or "  # a later release may sum differently
        raise TooNewError(
            f"{path} {doubt}has format version {version}, and this release reads up to {newest[kind]}; "
            "upgrade treematch"
        )
    if not is_sound:
        raise ValueError(f"{path} is damaged: its contents do not fit its checksum")
    if kind not in newest:
        raise ValueError(f"{path} is a saved {kind} file, where a {wanted} file is needed")
    with blaming(path):
        _check_finite(arrays)
    return Saved(kind, version, arrays, settings)


@contextmanager
def blaming(path: PathLike) -> Iterator[None]:
    """Name the file when what `read` returned turns out to be incomplete, inconsistent or too new."""
    try:
        yield
    except TooNewError as error:
        raise TooNewError(f"{path} is too new for this release: {error}; upgrade treematch") from None
    except (KeyError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {type(error).__name__}: {error}") from error


def nested(prefix: str, arrays: Arrays) -> Arrays:
    """Name a part's arrays for storing inside a larger file."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnested(prefix: str, arrays: Arrays) -> Arrays:
    start = prefix + "."
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(word.encode() + _SEPARATOR for word in words), dtype=np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    separator = _SEPARATOR.decode(errors="surrogateescape")
    return packed.tobytes().decode(errors="surrogateescape").split(separator)[:-1]
