"""Fills the HTML templates, which escape every value."""

from functools import cache
from typing import TYPE_CHECKING, Any

from cwembed.files import open_output
from cwembed.storage import PathLike

from .tables import printable

if TYPE_CHECKING:
    import jinja2


def _shown(value: Any) -> Any:
    if type(value) is not str:
        return value
    return printable(value).encode(errors="replace").decode()  # a lone surrogate could not be saved


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def save_page(path: PathLike, page: str) -> None:
    with open_output(path) as file:
        file.write(page.encode())
