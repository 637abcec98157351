"""Collobert & Weston vectors from the public corpora, kept in pytest's cache (`--cache-clear` trains anew)."""

import lzma
import subprocess
import sys
import tempfile
from pathlib import Path

import cwembed

CORPORA = {"en": [f"wikipedia-{part}" for part in range(1, 5)], "he": ["knesset", "laws", "wikipedia_svlm"]}


def tokenize(files, lang, target):
    text = b"".join(lzma.decompress(file.read_bytes()) for file in files)
    with open(target, "wb") as tokens:
        command = [sys.executable, "-m", "treematch", "tokenize", "-", "--lang", lang]
        subprocess.run(command, input=text, stdout=tokens, check=True)


def own_vectors(data, lang, cache):
    """The full curriculum with the default settings, but keeping case, which marks proper nouns."""
    path = cache.mkdir("cwembed") / f"{lang}.safetensors"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            tokens = Path(folder) / "tokens.txt"
            tokenize([data / lang / f"corpus/{name}.txt.xz" for name in CORPORA[lang]], lang, tokens)
            cwembed.train(tokens, lowercase=False, progress=True).vectors.save(path)
    return cwembed.load(path)
