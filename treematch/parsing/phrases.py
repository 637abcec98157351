"""The model that finds phrase structure in a dependency parse, and its file."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from .._base.once import made_once
from ..languages import Language
from ..trees.binarize import binarize_phrases
from ..trees.brackets import Phrases
from ..trees.tree import Annotations, Tree, Unread, assemble
from .stages import Bracketed, Bracketer, Tagger, Weights
from .tokens import Words

KIND = "phrase parser"
# Weights are found by hashes of the kernel's features, so any change to those needs a new version,
# of this file and of a parser's.
VERSION = 1
DEPENDENCY, CONSTITUENCY = STRUCTURES = "dependency", "constituency"


def wants_phrases(structure: str) -> bool:
    if not isinstance(structure, str) or structure not in STRUCTURES:
        raise ValueError(f"structure must be {DEPENDENCY!r} or {CONSTITUENCY!r}, got {structure!r}")
    return structure == CONSTITUENCY


class PhraseModel:
    """It knows the fine tags and word classes of the one dependency parser that it was trained over."""

    def __init__(self, arrays: storage.Arrays) -> None:
        self.arrays = arrays
        self.labels = storage.unpack_words(arrays["labels"])
        self._tagger = None
        if "tagger" in arrays:
            self._tagger = Tagger(Weights(arrays["tagger"]), arrays["tags"].tolist())
        search = arrays["beam"].item(), arrays["lead"].item(), arrays["reads_words"].item()
        self._bracketer = Bracketer(Weights(arrays["weights"]), len(self.labels), *search)

    @classmethod
    def load(cls, path: storage.PathLike) -> "PhraseModel":
        saved = storage.read(path, {KIND: VERSION})
        with storage.blaming(path):
            return cls(saved.arrays)

    def save(self, path: storage.PathLike) -> None:
        storage.write(path, KIND, VERSION, self.arrays, {})

    def _treebank_tags(self, words: Words) -> NDArray[np.uint8]:
        parsed = words.columns()
        if self._tagger is None:
            return parsed.fine_tags
        words.run([self._tagger])
        found = words.columns().fine_tags
        words.set_tags(parsed.tags, parsed.fine_tags)
        return found

    def parse(self, words: Words) -> Bracketed:
        """Find the phrases of words that have their dependency parse."""
        return self._bracketer.parse(words, self._treebank_tags(words))


class _UnreadPhrases:
    """A text's phrases, as bytes so that its Tree does not keep the whole batch alive."""

    __slots__ = ("_columns", "_labels", "_names", "_parents")

    def __init__(self, columns: Unread, parents: bytes, labels: bytes, names: Sequence[str]) -> None:
        self._columns, self._parents, self._labels, self._names = columns, parents, labels, names

    def words(self) -> tuple[str, ...]:
        return self._columns.words()

    def annotations(self) -> Annotations:
        known = self._columns.annotations()
        labels = [*(known.tags or ()), *(self._names[label] for label in self._labels)]
        parents = np.frombuffer(self._parents, dtype=np.int32).tolist()
        return known._replace(phrases=Phrases(parents, list(self.words()), labels))


def phrase_trees(
    found: Bracketed, names: Sequence[str], first: int, columns: Sequence[Unread], sizes: NDArray[np.int32]
) -> list[Tree]:
    """Return the Trees of the texts from `first` on, given each one's columns and number of words."""
    trees, starts = [], found.starts[first : first + len(columns) + 1].tolist()
    for parsed, words, start, end in zip(columns, sizes.tolist(), starts, starts[1:], strict=False):
        parents = found.parents[start:end]
        unread = _UnreadPhrases(parsed, parents.tobytes(), found.labels[start + words : end].tobytes(), names)
        trees.append(assemble(binarize_phrases(parents, words)[0], parsed, unread))
    return trees


@made_once
def bundled_phrase_model(language: Language) -> PhraseModel:
    if not language.phrases_path.exists():
        raise ValueError(f"{language.name} has no model of phrase structure: there is no {language.phrases_path}")
    return PhraseModel.load(language.phrases_path)
