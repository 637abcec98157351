"""A fitted model and its file, apart from scikit-learn."""

import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from cwembed import storage

from ..judging import TunedJudge
from ..languages import language_of, saved_language
from ..parsing.phrases import DEPENDENCY, wants_phrases
from .combined import Combined
from .method import Method, Setup

KIND = "paraphrase classifier"
VERSION = 4
METHODS = {
    "combined": ("combined", "Combined"),
    "tree-match": ("papers.tree_match", "TreeMatch"),
    "dynamic-pooling": ("papers.dynamic_pooling", "DynamicPooling"),
    "backprop": ("papers.backprop", "Backprop"),
}
# The others read heads and relations, whatever the shape of the tree.
_READ_SHAPES = ("tree-match", "dynamic-pooling")


def reads_phrases(parameters: Mapping[str, Any]) -> bool:
    """Tell whether texts are parsed for their constituency. Earlier files name no structure."""
    return wants_phrases(parameters.get("structure", DEPENDENCY))


def new_method(name: str, setup: Setup) -> Method | Combined:
    if not isinstance(name, str) or name not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}; got {name!r}")
    if reads_phrases(setup.options) and name not in _READ_SHAPES:
        raise ValueError(
            f"the {name} method reads dependency relations, so it takes no other structure; "
            f"constituency is for {' and '.join(_READ_SHAPES)}"
        )
    module, kind = METHODS[name]
    return getattr(import_module(f".{module}", __package__), kind)(setup)


class Fitted:
    """`about` holds the classifier's `parameters`, its `lang`, all the `languages` that it was shown, its
    `classes` from least to most alike, and whether it has its `own_encoder`.
    """

    def __init__(self, method: Method | Combined, about: storage.Settings) -> None:
        self.method = method
        self.about = about
        self.language = language_of(about["lang"])
        self.own_encoder: bool = about["own_encoder"]
        model = method.model if isinstance(method, Combined) else None
        self.tuned = model if isinstance(model, TunedJudge) else None

    def _flat(self) -> tuple[storage.Arrays, storage.Settings]:
        arrays, settings = self.method.to_arrays()
        return arrays, {**self.about, "learned": settings}

    def save(self, path: storage.PathLike) -> None:
        storage.write(path, KIND, VERSION, *self._flat())

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, self._flat()


def _restored(arrays: storage.Arrays, settings: storage.Settings) -> Fitted:
    """Pickles name this function, so it stays here."""
    about = {name: settings[name] for name in ("parameters", "lang", "languages", "classes", "own_encoder")}
    name = about["parameters"]["method"]
    if isinstance(name, str) and name not in METHODS:
        raise storage.TooNewError(f"it has the method {name!r}")
    method = new_method(name, Setup(saved_language(about["lang"]), options=about["parameters"]))
    method.restore(arrays, settings["learned"])
    return Fitted(method, about)


def load(path: storage.PathLike) -> Fitted:
    saved = storage.read(path, {KIND: VERSION})
    with storage.blaming(path):
        return _restored(saved.arrays, saved.settings)


def fingerprint(path: storage.PathLike) -> str:
    """Return what tells one saved classifier from another, in any release."""
    from hashlib import sha256  # only now, since it would delay every first `compare`

    saved = storage.read(path, {KIND: VERSION})
    digest = sha256(json.dumps(saved.settings, sort_keys=True).encode())
    for name in sorted(saved.arrays):
        digest.update(saved.arrays[name].tobytes())
    return digest.hexdigest()[:16]
