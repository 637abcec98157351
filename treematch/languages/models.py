"""What several stages need of the languages' model files."""

import zlib

from cwembed.vectors import Vectors, load

from .._base.once import made_once
from .language import Language
from .registry import all_languages


@made_once
def word_vectors(language: Language) -> Vectors:
    return load(language.vectors_path)


def fingerprints() -> dict[str, str]:
    """Return a checksum for each model, which tells one release's from another's."""
    paths = {
        f"{path.stem}-{language.code}": path
        for language in all_languages()
        for path in language.folder.glob("*.safetensors")
    }
    return {name: f"{zlib.crc32(paths[name].read_bytes()):08x}" for name in sorted(paths)}
