"""The commands that only read, called in this process, since they need no dbt."""

import json

from click.testing import CliRunner

from bateia.cli import main


def text(shop, *arguments, code=0):
    """What a command prints, once its exit code is as expected."""
    return _call(shop, arguments, code).output


def answer(shop, *arguments, code=0):
    """What it prints with --json."""
    return json.loads(_call(shop, [*arguments, "--json"], code).stdout)


def named(records, name, field="name"):
    (found,) = [record for record in records if record[field] == name]
    return found


def _call(shop, arguments, code):
    done = CliRunner().invoke(main, [*map(str, arguments), "--warehouse", str(shop.warehouse)], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done
