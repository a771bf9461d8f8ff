"""Finds the modules that a Python bot imports and a machine lacks, without running the bot."""

import ast
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from arena.bots.packaging.package import Package
from arena.bots.packaging.wheels import modules_in_wheels


def lacking_imports(package: Package, offered: dict[str, Any]) -> dict[str, str]:
    """Each module that would not be found, and a file that imports it."""
    runtime = offered["runtimes"].get(package.manifest.runtime, {})
    known = {
        *sys.stdlib_module_names,
        *offered["modules"],
        *runtime.get("modules", ()),
        *modules_in_wheels(package),
    }
    known |= {path.name.partition(".")[0] for path in package.folder.rglob("*")}
    lacking: dict[str, str] = {}
    for path in sorted(package.folder.rglob("*.py")):
        with (
            suppress(SyntaxError, ValueError, RecursionError, OSError),
            warnings.catch_warnings(action="ignore"),
        ):
            for module in set(_imports(ast.parse(path.read_bytes()))) - known:
                lacking.setdefault(module, path.relative_to(package.folder).as_posix())
    return dict(sorted(lacking.items()))


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif not _is_optional(node):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _is_optional(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return "TYPE_CHECKING" in ast.unparse(node.test)
    caught = [ast.unparse(h.type) for h in node.handlers if h.type] if isinstance(node, ast.Try) else []
    return any("ImportError" in names or "ModuleNotFoundError" in names for names in caught)
