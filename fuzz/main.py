"""Runs one of the targets under atheris: main.py TARGET CORPUS_FOLDER [libFuzzer's flags]."""

import sys
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["cwembed", "treematch"]):
    from targets import TARGETS

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv.pop(1)]
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    warnings.simplefilter("ignore")
    atheris.Setup(sys.argv, atheris.instrument_func(target))
    atheris.Fuzz()
