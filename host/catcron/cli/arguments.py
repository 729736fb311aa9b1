"""Declaring commands. Give an `argument`, `option` or `flag` as a parameter's default value."""

from typing import Any

import typer


def group(name: str, help: str) -> typer.Typer:
    return typer.Typer(name=name, help=help, no_args_is_help=True)


def argument(metavar: str | None, help: str | None = None, default: object = ...) -> Any:
    return typer.Argument(default, metavar=metavar, help=help)


def option(metavar: str | None, help: str, *names: str, default: object = None, **rest: Any) -> Any:
    """Give `names` if the metavar is the parameter's name: typer would then spell it `--URL`."""
    return typer.Option(default, *names, metavar=metavar, help=help, **rest)


def flag(name: str, help: str, *aliases: str) -> Any:
    """A switch that has no `--no-` form."""
    return typer.Option(False, name, *aliases, help=help)
