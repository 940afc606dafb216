"""Every engine has every macro of the interface."""

import re

import pytest

from bateia import engines
from harness import ROOT

FOLDER = ROOT / "macros" / "engines"


@pytest.mark.parametrize("engine", [*engines.NAMES, "default"])
def test_an_engine_has_the_whole_interface(engine):
    wanted = set(re.findall(r"dispatch\('(\w+)'", (FOLDER / "interface.sql").read_text()))
    text = "".join(file.read_text() for file in FOLDER.rglob("*.sql"))
    assert "_transaction" in wanted
    assert set(re.findall(rf"macro {engine}__(_\w+)\(", text)) == wanted
