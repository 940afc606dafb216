"""Runs the tutorial's commands as they are written, and looks for the output that it shows."""

import os
import re
import sys
import zipfile
from pathlib import Path

import pytest

from harness import ROOT

REAL_DATA = "Use the real data"


def steps(wanted):
    """Each command of the wanted sections, with the lines shown under it."""
    for section in (ROOT / "docs" / "tutorial.md").read_text().split("\n## ")[1:]:
        if wanted(section.splitlines()[0]):
            for block in re.findall(r"```console\n(.*?)```", section, re.S):
                for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
                    command, *shown = step.splitlines()
                    yield command, shown


def first_missing(shown, output):
    """The shown lines must come in order. `...` is any text, and spacing and run ids may differ."""
    printed = (" ".join(line.split()) for line in output.splitlines())
    for line in filter(None, (" ".join(line.split()) for line in shown if line != "...")):
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
        pattern = re.sub(r"\b[0-9a-f]{8}\b", "[0-9a-f]{8}", pattern)
        if not any(re.fullmatch(pattern, candidate) for candidate in printed):
            return line
    return None


def follow(shop, wanted):
    del shop.env["BATEIA_DATA_DIR"]
    shop.env |= {"HOME": str(shop.folder), "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    commands = list(steps(wanted))
    assert commands
    for command, shown in commands:
        if command.startswith("cd "):
            shop.folder = (shop.folder / command.removeprefix("cd ")).resolve(strict=True)
            continue
        done = shop.run("sh", "-c", command)
        said = f"$ {command}\n{done.stdout}{done.stderr}"
        assert done.returncode == any(line.startswith("Stopped") for line in shown), said
        assert first_missing(shown, done.stdout) is None, said


@pytest.mark.slow
def test_the_tutorial_on_the_sample(shop):
    follow(shop, lambda title: title != REAL_DATA)


@pytest.mark.slow
@pytest.mark.long
def test_the_tutorial_on_the_real_data(shop, real_data):
    (shop.folder / "Downloads").mkdir()
    with zipfile.ZipFile(shop.folder / "Downloads" / "archive.zip", "w") as archive:
        for file in real_data.glob("*.csv"):
            archive.write(file, file.name)
    follow(shop, lambda title: title == REAL_DATA)


@pytest.mark.parametrize(
    ("output", "missing"),
    [("run 0123abcd, 2 s\nx\n59", None), ("run 0123abcd, 2 s\n590", "59"), ("59\nrun 0123abcd, 2 s", "59")],
)
def test_other_output_is_noticed(output, missing):
    assert first_missing(["run 981554ef, ...", "   59"], output) == missing
