"""What the `cwembed` and `treematch` programs share: lazy commands and one-line errors."""

import errno
import sys
import warnings
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


class Question(click.Command):
    """A command that answers no by the exit status 1, so that its errors get 2, as those of diff do."""


class _Trouble(click.ClickException):
    exit_code = 2


class Program(click.Group):
    """A group whose `modules` map each command's name to a module that defines `command`.

    Only the command that runs is imported. Bad input ends in one line on standard error, not a traceback.
    """

    def __init__(self, *args: Any, modules: Mapping[str, str], **kwargs: Any) -> None:
        kwargs["context_settings"] = {"help_option_names": ["-h", "--help"]}
        super().__init__(*args, **kwargs)
        self._modules = modules

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows, click would take a text such as "~50 came" or "Why?" for a path, and expand it.
        return super().main(*args, **{"windows_expand_args": False, **kwargs})

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(self._modules[cmd_name]).command if cmd_name in self._modules else None

    def invoke(self, ctx: click.Context) -> Any:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click leaves quietly when the reader has gone
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise self._failure(ctx, cause) from error
        except (ValueError, ImportError, MemoryError) as error:
            raise self._failure(ctx, " ".join(str(error).splitlines()) or "out of memory") from error

    def _failure(self, ctx: click.Context, cause: str) -> click.ClickException:
        answers = isinstance(self.get_command(ctx, ctx.invoked_subcommand or ""), Question)
        return _Trouble(cause) if answers else click.ClickException(cause)
