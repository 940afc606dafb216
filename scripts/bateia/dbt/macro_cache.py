"""Keeps dbt's macros compiled from one run to the next. Compiling them again takes a fifth of a small build."""

import contextlib
from importlib.metadata import version
from typing import Any

import jinja2
from dbt_common.clients import jinja as dbt_jinja


class SavedTemplates(dbt_jinja.TemplateCache):
    """dbt's cache for one process, over Jinja's own on disk, which compares each macro's text with the saved one."""

    def __init__(self, folder: str | None = None) -> None:
        super().__init__()
        self._environment = dbt_jinja.get_environment()
        pattern = f"bateia-{version('dbt-common')}-{version('jinja2')}-%s"
        self._environment.bytecode_cache = jinja2.FileSystemBytecodeCache(folder, pattern)

    def get_node_template(self, node: Any) -> jinja2.Template:
        if node.macro_sql not in self.file_cache:
            # On a damaged file, a full disk or a syntax error, dbt compiles the macro, and reports it in its own words.
            with contextlib.suppress(Exception):
                name = getattr(node, "unique_id", node.name)
                loader = jinja2.DictLoader({name: node.macro_sql})
                names = self._environment.make_globals(None)
                self.file_cache[node.macro_sql] = loader.load(self._environment, name, names)
        return super().get_node_template(node)


def install() -> None:
    """Use Jinja's default folder: a temporary one that only this user can write. Jinja refuses any other."""
    if not isinstance(dbt_jinja.template_cache, SavedTemplates) and not dbt_jinja.MACRO_DEBUGGING:
        with contextlib.suppress(OSError, RuntimeError):
            dbt_jinja.template_cache = SavedTemplates()
