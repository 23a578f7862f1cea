"""Gives a command a group of options, which it receives as one parameter."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

Command: TypeAlias = Callable[..., None]


def option_group(
    name: str, options: Command, gather: Callable[..., Any] = dict
) -> Callable[[Command], Command]:
    """The parameters of `options` replace the command's `name`. Those given go to `gather`."""
    group = inspect.signature(options).parameters

    def decorate(command: Command) -> Command:
        own = [each for each in inspect.signature(command).parameters.values() if each.name != name]

        @wraps(command)
        def with_group(**arguments: Any) -> None:
            given = {option: arguments.pop(option) for option in group}
            changed = {k: v for k, v in given.items() if v != group[k].default}
            command(**arguments, **{name: gather(**changed)})

        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *group.values())]
        with_group.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_group.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_group

    return decorate
