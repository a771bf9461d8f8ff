"""`--help`, in the manual's notation. Typer's own has braces, types and inequalities."""

import re
from typing import Any

from typer.core import TyperCommand

_NUMBER = r"-?\d[\d.]*"
_BETWEEN = re.compile(rf"({_NUMBER})<=x<=({_NUMBER})")
_AT_LEAST = re.compile(rf"\bx>=({_NUMBER})")


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_argument_name(argument) for argument in self._shown(ctx, "argument"))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for heading, kind in (("Arguments", "argument"), ("Options", "option")):
            rows = []
            for param in self._shown(ctx, kind):
                name, words = param.get_help_record(ctx)
                rows.append((_argument_name(param) if kind == "argument" else name, _ranges_in_words(words)))
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def _shown(self, ctx: Any, kind: str) -> list[Any]:
        params: list[Any] = self.get_params(ctx)
        return [param for param in params if param.param_type_name == kind and not param.hidden]


def _argument_name(argument: Any) -> str:
    name = str(argument.metavar or argument.name.upper())
    return name if argument.required or name.startswith("[") else f"[{name}]"


def _ranges_in_words(words: str) -> str:
    words = _BETWEEN.sub(lambda ends: f"from {float(ends[1]):,.12g} to {float(ends[2]):,.12g}", words)
    return _AT_LEAST.sub(r"\1 or more", words)
