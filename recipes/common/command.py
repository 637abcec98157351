"""The arguments that every recipe takes, and where it writes."""

import argparse
from pathlib import Path

import treematch.languages

BUNDLED = Path(treematch.languages.__file__).parent


def _with_output(parser: argparse.ArgumentParser) -> argparse.Namespace:
    parser.add_argument(
        "output", metavar="OUTPUT", type=Path, nargs="?", default=BUNDLED, help="default: over the bundled models"
    )
    return parser.parse_args()


def folders(description: str | None) -> tuple[Path, Path]:
    """Return the folder of data sets and the folder to write into."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", metavar="DATA", type=Path, help="the data sets, laid out as docs/data.md says")
    arguments = _with_output(parser)
    return arguments.data, arguments.output


def output_folder(description: str | None) -> Path:
    """Return the folder to write into, for a recipe that needs no data set."""
    return _with_output(argparse.ArgumentParser(description=description)).output


def output_path(output: Path, bundled: Path) -> Path:
    """Return a bundled file's place under `output`, and make its language's folder."""
    folder = output / bundled.parent.name
    folder.mkdir(parents=True, exist_ok=True)
    return folder / bundled.name
