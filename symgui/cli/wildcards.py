"""Expands `*` and `?` in file names, which Windows' shells leave to each program.

Typer's own expansion is not used. It takes the brackets in `photo [1].jpg` for a pattern, rewrites `~`, `$`
and `%` in names, and expands the values of options.
"""

import glob
import ntpath
from typing import Any

from symgui.errors import InputError


def expand_wildcards(command: Any, arguments: list[str]) -> list[str]:
    """`command` is the Typer group that will parse the arguments. It tells which are values of options."""
    expanded, takes_value = [], set[str]()
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if subcommand := getattr(command, "commands", {}).get(argument):
            command = subcommand
            takes_value = {
                name
                for parameter in command.params
                if parameter.param_type_name == "option" and not parameter.is_flag
                for name in parameter.opts
            }
        is_name = not argument.startswith("-") and previous not in takes_value
        expanded += _matches(argument) if is_name else [argument]
    return expanded


def _matches(name: str) -> list[str]:
    # No name on Windows can hold either sign, but the drive of a long path does: \\?\C:
    if not {"*", "?"} & set(ntpath.splitdrive(name)[1]):
        return [name]
    if found := glob.glob(name.replace("[", "[[]"), recursive=True):  # noqa: PTH207
        return sorted(found)
    raise InputError(f"{name}: matches no file")
