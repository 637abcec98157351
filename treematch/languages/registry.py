"""The languages that are known: the folders beside this file, and any that were registered."""

import copyreg
from pathlib import Path

from cwembed.storage import PathLike, TooNewError

from .._base.once import made_once
from .language import RULES_FILE, Language, read_language


@made_once
def _registry() -> dict[str, Language]:
    folders = {path.parent.name: path.parent for path in sorted(Path(__file__).parent.glob(f"*/{RULES_FILE}"))}
    bundled = [read_language(folder, folders) for folder in folders.values()]
    return {language.code: language for language in sorted(bundled, key=lambda language: not language.is_default)}


def register(folder: PathLike) -> Language:
    """Add the language in a folder, for this process. Its code is the folder's name."""
    known, path = _registry(), Path(folder).resolve()
    if path.name in known:
        raise ValueError(f"there is a language {path.name!r} already, in {known[path.name].folder}")
    known[path.name] = read_language(path, {code: language.folder for code, language in known.items()})
    return known[path.name]


def all_languages() -> tuple[Language, ...]:
    """The default comes first."""
    return tuple(_registry().values())


def default_language() -> Language:
    return next(iter(_registry().values()))


def language_names(conjunction: str) -> str:
    *most, last = (language.name for language in all_languages())
    return f"{', '.join(most)} {conjunction} {last}"


def language_of(code: str) -> Language:
    known = _registry()
    if not isinstance(code, str) or code not in known:
        raise ValueError(f"lang must be {', '.join(map(repr, known))} or None, got {code!r}")
    return known[code]


def as_language(lang: str | None) -> Language | None:
    """Check a caller's `lang`, where None leaves the choice to each text."""
    return None if lang is None else language_of(lang)


def saved_language(code: str) -> Language:
    """Return the language that a file names. One that is unknown is no sign of damage."""
    if isinstance(code, str) and code not in _registry():
        raise TooNewError(f"it is for the unknown language {code!r}")
    return language_of(code)


# On another machine the folder is elsewhere.
copyreg.pickle(Language, lambda language: (language_of, (language.code,)))
