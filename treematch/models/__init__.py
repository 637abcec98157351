"""The bundled models, each loaded on first use."""

import zlib
from functools import cache
from pathlib import Path

from cwembed.vectors import Vectors, load

FOLDER = Path(__file__).parent


@cache
def word_vectors(lang: str) -> Vectors:
    return load(FOLDER / f"vectors-{lang}.safetensors")


def fingerprints() -> dict[str, str]:
    """Return a checksum for each bundled model, which tells one release's from another's."""
    return {path.stem: f"{zlib.crc32(path.read_bytes()):08x}" for path in sorted(FOLDER.glob("*.safetensors"))}
