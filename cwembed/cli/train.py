"""cwembed train"""

import glob
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..storage import check_writable
from ..training import train
from . import output as output_file

_DEFAULTS = {name: parameter.default for name, parameter in inspect.signature(train).parameters.items()}


def _setting(name: str, help: str, **more: Any) -> Callable[[Any], Any]:
    flag = "--" + name.replace("_", "-")
    return click.option(flag, default=_DEFAULTS[name], show_default=True, help=help, **more)


def _sizes(_: click.Context, __: click.Parameter, text: str) -> list[int]:
    try:
        return [int(size) for size in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not whole numbers separated by commas") from None


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@output_file.option
@_setting("dim", "Numbers in a word's vector.")
@_setting("ngram", "Words in a window.")
@_setting("hidden", "Hidden units.")
@click.option(
    "--curriculum",
    default=",".join(map(str, _DEFAULTS["curriculum"])),
    show_default=True,
    metavar="SIZES",
    callback=_sizes,
    help="The vocabulary size of each stage.",
)
@_setting("epochs", "Passes over the corpus in each stage.")
@_setting("corrupt", "Which word of a window is replaced.", type=click.Choice(["last", "middle"]))
@_setting("learning_rate", "AdaGrad's step for word vectors.")
@click.option("--lowercase/--keep-case", default=_DEFAULTS["lowercase"], show_default=True, help="Fold case.")
@click.option("--keep-numbers", is_flag=True, help="Give each number its own vector, not one for all.")
@_setting("seed", "With one worker, the same seed gives the same vectors.")
@_setting("workers", "Threads to use; -1 for every core.")
@click.option(
    "--checkpoint",
    metavar="FILE",
    help="Save the network here after each epoch, and keep it. By default VECTORS.checkpoint, until the end.",
)
@click.option("--resume", is_flag=True, help="Go on from the checkpoint of the same command, if there is one.")
@click.option("-q", "--quiet", is_flag=True, help="Print no progress.")
def command(
    corpus: tuple[str, ...], output: str, checkpoint: str | None, keep_numbers: bool, quiet: bool, **settings: Any
) -> None:
    """Train word vectors on CORPUS: UTF-8 files (plain, .gz, .bz2 or .xz) of tokens separated by spaces."""
    if sys.platform == "win32":  # whose shells leave patterns to the program
        patterns = [os.path.expanduser(os.path.expandvars(path)) for path in corpus]
        corpus = tuple(path for pattern in patterns for path in glob.glob(pattern, recursive=True) or [pattern])
    output_file.check(output)
    network = Path(checkpoint or f"{output}.checkpoint")
    check_writable(network)
    for written in Path(output), network:
        if written.exists() and any(path != "-" and written.samefile(path) for path in corpus):
            raise ValueError(f"{written} is part of the corpus, and would be overwritten")
    model = train(corpus, fold_numbers=not keep_numbers, checkpoint=network, progress=not quiet, **settings)
    output_file.write(model.vectors, output)
    if checkpoint is None:
        network.unlink(missing_ok=True)
