"""treematch train-encoder"""

import sys
from collections.abc import Iterator
from functools import partial

import click

import cwembed
from cwembed.files import check_uncompressed, format_suffix

from .._base.files import check_outputs, display_name, naming, numbered_lines
from .._base.texts import is_blank
from ..encoding.autoencoder import MAX_TRAINING_WORDS, RecursiveAutoencoder, text_tree
from ..trees import Tree, read_trees
from . import options

_TREE_SUFFIXES = {".conllu", ".conll", ".mrg", ".ptb", ".trees", ".brackets"}


def _short(tree: Tree, place: str) -> Tree:
    if tree.n_leaves > MAX_TRAINING_WORDS:
        raise ValueError(f"{place}: {tree.n_leaves:,} words; the limit for training is {MAX_TRAINING_WORDS:,}")
    return tree


def _file_trees(file: str) -> Iterator[Tree]:
    return (_short(tree, f"{display_name(file)}, tree {at}") for at, tree in enumerate(read_trees(file), 1))


def _line_trees(file: str, lang: str | None, own_vectors: bool) -> Iterator[Tree]:
    as_tree = partial(text_tree, lang=lang, own_vectors=own_vectors)
    for number, line in numbered_lines(file):
        place = f"{display_name(file)}, line {number}"
        if line.count("\t") == 9 and line.startswith("1\t"):
            raise ValueError(f"{place}: this looks like CoNLL-U, not text; pass --trees")
        if not is_blank(line):
            try:
                tree = as_tree(line)
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from None
            yield _short(tree, place)


@click.command()
@click.argument("file")
@click.option("-o", "--output", required=True, metavar="ENCODER", help="Where to write the autoencoder.")
@click.option("--vectors", metavar="FILE", help="Your own word vectors. By default the bundled ones.")
@click.option("--trees", is_flag=True, help="FILE holds CoNLL-U or bracketed trees, whatever its extension.")
@click.option("--unfolding", is_flag=True, help="Decode each phrase down to its words (Socher et al. 2011).")
@click.option("--epochs", default=5, show_default=True, help="Passes over the trees.")
@click.option("--seed", default=0, show_default=True, type=click.IntRange(min=0), help="Fixes the result.")
@options.lang
def command(
    file: str,
    output: str,
    vectors: str | None,
    trees: bool,
    unfolding: bool,
    epochs: int,
    seed: int,
    lang: str | None,
) -> None:
    """Train a recursive autoencoder on FILE: a text per line, or trees (.conllu, .mrg, .ptb, .trees)."""
    check_uncompressed(output, "a model")
    check_outputs([output], [file, vectors])
    word_vectors = None if vectors is None else cwembed.load(vectors)
    encoder = RecursiveAutoencoder(word_vectors, unfolding=unfolding, epochs=epochs, lang=lang, random_state=seed)
    holds_trees = trees or format_suffix(file) in _TREE_SUFFIXES
    examples = list(_file_trees(file) if holds_trees else _line_trees(file, lang, vectors is not None))
    with naming(display_name(file)):
        encoder.fit(examples, progress=sys.stderr.isatty())
    encoder.save(output)
    losses = ", ".join(f"{loss:.4f}" for loss in encoder.losses_)
    click.echo(f"{len(examples):,} trees; loss by epoch: {losses}", err=True)
