"""Rewrites macros/helpers.yml, which keeps the package's internal macros off the dbt docs site."""

import re
from pathlib import Path

MACROS = Path(__file__).resolve().parent.parent / "macros"


def helpers_yaml() -> str:
    """An entry for each helper (`_name`), engine's version (`spark__name`) and materialization."""
    sql = "\n".join(file.read_text(encoding="utf-8") for file in MACROS.rglob("*.sql"))
    names = [name for name in re.findall(r"{%-?\s*macro (\w+)", sql) if name.startswith("_") or "__" in name]
    for name, adapter in re.findall(r"{%-?\s*materialization (\w+), (?:adapter=')?(\w+)", sql):
        names.append(f"materialization_{name}_{adapter}")
    entries = "".join(f"  - {{name: {name}, config: {{docs: {{show: false}}}}}}\n" for name in sorted(names))
    return (
        f"# Written by scripts/hide_helpers.py. Run it after adding, renaming or removing a helper.\nmacros:\n{entries}"
    )


if __name__ == "__main__":
    (MACROS / "helpers.yml").write_text(helpers_yaml(), encoding="utf-8")
