"""Words the remedy in an error's message as the running command's options."""

from typing import Any

from typer.core import TyperCommand

from paraph.errors import with_remedies

_spellings: dict[str, str] = {}


class Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        _spellings.clear()
        _spellings.update(
            {str(each.name): each.opts[0] for each in self.params if each.opts[0].startswith("--")}
        )
        return super().invoke(ctx)


def as_options(message: str) -> str:
    return with_remedies(message, _spellings)
