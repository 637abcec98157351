"""An index's file. It holds the texts, so whatever was computed from them can be made again by other models."""

import json
import warnings
import zlib
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from ...languages import Language, saved_language
from .profiles import Profiles
from .shelf import Shelf
from .store import Store

KIND, VERSION = "index", 1

_PROBES = 16  # texts of a shelf that are read again on loading, to see whether the models are still the same
_TOLERANCE = 1e-3  # CPUs differ in the last bits


def _probe(store: Store, texts: list[str], positions: NDArray[np.int64]) -> storage.Arrays:
    some = [texts[at] for at in positions[:: len(positions) // _PROBES + 1]]
    if not (parts := list(store.read(some)[1].values())):
        return {}
    found = Profiles.join(parts)
    return {"vectors": found.vectors, "terms": np.array([zlib.crc32(found.terms.data)], np.int64)}


def _centres(store: Store, homes: Iterable[Language]) -> storage.Arrays:
    """An embedder is known by what it makes of the built-in texts."""
    embedder = store.embedder
    return {home.code: embedder.calibration(home).centre for home in homes} if embedder else {}


def _agree(saved: storage.Arrays, found: storage.Arrays) -> bool:
    return saved.keys() == found.keys() and all(
        saved[name].shape == array.shape and np.allclose(saved[name], array, rtol=0, atol=_TOLERANCE)
        for name, array in found.items()
    )


def _as_json(values: Iterable[Any], name: str) -> Any:
    values = list(values)
    for value in values:
        if not (value is None or isinstance(value, str | int | float)):
            raise ValueError(f"only {name} that are texts or numbers can be saved, got {type(value).__name__}")
    return np.frombuffer(json.dumps(values).encode(), np.uint8)


def save(store: Store, path: storage.PathLike, options: storage.Settings) -> None:
    with store.lock:
        used = set(store.groups)
        arrays = {
            "texts": np.frombuffer("".join(store.texts).encode(errors="surrogatepass"), np.uint8),
            "ends": np.cumsum([0, *map(len, store.texts)], dtype=np.int64),
            "ids": _as_json(store.ids, "ids"),
            "groups": np.array(store.groups, np.int32),
            "group_names": _as_json(
                (name if at in used else None for name, at in store.group_numbers.items()), "groups"
            ),
        }
        arrays |= storage.nested("centres", _centres(store, store.shelves))
        for home, shelf in store.shelves.items():
            own = shelf.to_arrays()
            arrays |= storage.nested(
                home.code, own | storage.nested("probe", _probe(store, store.texts, own["positions"]))
            )
        storage.write(
            path, KIND, VERSION, arrays, {"options": options, "shelves": [home.code for home in store.shelves]}
        )


class _Contents(NamedTuple):
    texts: list[str]
    ids: list[Any]
    groups: NDArray[np.int32]  # into `group_names`
    group_names: list[Any]
    shelves: dict[Language, storage.Arrays]


def _contents(saved: storage.Saved) -> _Contents:
    arrays = saved.arrays
    joined = arrays["texts"].tobytes().decode(errors="surrogatepass")
    ids, names = (json.loads(arrays[name].tobytes()) for name in ("ids", "group_names"))
    numbers = {name: at for at, name in enumerate(dict.fromkeys(names))}
    return _Contents(
        [joined[start:end] for start, end in pairwise(arrays["ends"].tolist())],
        ids,
        np.array([numbers[name] for name in names], np.int32)[arrays["groups"]],
        list(numbers),
        {saved_language(code): storage.unnested(code, arrays) for code in saved.settings["shelves"]},
    )


def _take_over(store: Store, contents: _Contents) -> None:
    store.texts, store.ids, store.groups = contents.texts, contents.ids, contents.groups.tolist()
    store.group_numbers = {name: at for at, name in enumerate(contents.group_names)}
    for home, own in contents.shelves.items():
        embeddings = own.get("embeddings") if store.embedder else None
        store.shelves[home] = Shelf.from_arrays(own, contents.groups[own["positions"]], embeddings)
        store.count += len(own["positions"])
    if store.embedder:
        store.embedded = {text: at for at, text in enumerate(contents.texts) if text}


def _read_again(store: Store, contents: _Contents, has_same_embedder: bool) -> None:
    texts = contents.texts
    languages, profiles = store.read(texts)
    for at, language in enumerate(languages):
        if texts[at] and isinstance(language, ValueError):
            raise ValueError(f"the index's text {at}: {language}")
    embeddings = {} if has_same_embedder else store.embeddings(texts, languages)
    for own in contents.shelves.values():
        if has_same_embedder and "embeddings" in own:
            embeddings.update(zip([texts[at] for at in own["positions"].tolist()], own["embeddings"], strict=True))
    groups = [contents.group_names[number] for number in contents.groups.tolist()]
    store.add(texts, contents.ids, groups, (languages, profiles), embeddings)


def restore(store: Store, saved: storage.Saved, path: storage.PathLike) -> None:
    """Fill an empty store."""
    with storage.blaming(path):
        contents = _contents(saved)
    centres = storage.unnested("centres", saved.arrays)
    if centres and store.embedder is None:
        warnings.warn(
            f"{path} was built with an embedder, and is searched without one unless you pass it", stacklevel=3
        )
    has_same_embedder = store.embedder is None or _agree(centres, _centres(store, contents.shelves))
    if has_same_embedder and all(
        _agree(storage.unnested("probe", own), _probe(store, contents.texts, own["positions"]))
        for own in contents.shelves.values()
    ):
        with storage.blaming(path):
            _take_over(store, contents)
    else:
        _read_again(store, contents, has_same_embedder)
