"""The options that `bateia table` and `bateia deps` share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from bateia.cli import options
from bateia.lookups.places import Places


def with_places(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--json`, and the options for paths, which reach the command as one argument, `places`."""

    @options.deps_file
    @options.lookups_dir
    @options.warehouse
    @options.project_dir
    @options.as_json
    @functools.wraps(command)
    def run(**given: Any) -> None:
        places = Places(**{field.name: given.pop(field.name) for field in fields(Places)})
        command(places=places, **given)

    return run
