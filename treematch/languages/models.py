"""What several stages need of the languages' model files."""

import zlib

from cwembed.vectors import Vectors, load

from .._base.once import made_once
from .language import Language, shared_meanings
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
    checksums = {name: zlib.crc32(path.read_bytes()) for name, path in paths.items()}
    for language in all_languages():  # the rules decide verdicts too
        rules = [path.read_text(encoding="utf-8") for path in language.fact_rules]
        checksums[f"facts-{language.code}"] = zlib.crc32(repr([shared_meanings(), *rules]).encode())
    return {name: f"{checksums[name]:08x}" for name in sorted(checksums)}
