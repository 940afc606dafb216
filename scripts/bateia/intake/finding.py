"""Finds a contract's file in a folder or zip, unpacks it, and refuses what is not a table at all."""

import difflib
import gzip
import lzma
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from bateia.intake import limits
from bateia.intake.report import Unreadable, listed, printable, shown

CHUNK = 1 << 20
_EXTENSIONS = (".csv", ".csv.gz", ".parquet")
_DAMAGED = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)
_SAVE_AS_CSV = 'Open it in the spreadsheet program and use Save As, "CSV UTF-8".'
_IMPOSTORS = {
    rb"version https://(git-lfs|hawser)\.": (
        "is a Git LFS pointer, not the data. Run `git lfs pull` where it came from, or download the file itself."
    ),
    rb"(?s)PK\x03\x04.*(\[Content_Types\]\.xml|xl/|docProps/|_rels/|opendocument)|\xd0\xcf\x11\xe0": (
        f"is an Excel or other spreadsheet workbook, not a CSV file. {_SAVE_AS_CSV}"
    ),
    rb"PK\x03\x04|PK\x05\x06": "is a zip archive or a workbook, not a CSV file. Unpack it, or save it as CSV.",
    rb"BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b": "is an archive. Unpack it first.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|(html|head|body|table|meta|script|div)[\s>])": (
        "is a web page (HTML or XML), not a CSV file. Download the data itself: look for a Raw or Download button."
    ),
    rb"%PDF-": "is a PDF document, not a CSV file. Export the table as CSV.",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "is JSON, not a CSV file. Export the table as CSV or Parquet.",
}


def stem(path: Path) -> str:
    """A file's name without its extension: `orders` for `orders.csv.gz`."""
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


def find(folder: Path, wanted: str, scratch: Path) -> tuple[Path, str]:
    """The file to read, and the path to record for it. A member of a zip is unpacked under `scratch`."""
    if folder.is_dir():
        path = folder / _choose(sorted(entry.name for entry in folder.iterdir()), wanted, folder)
        return path, str(path.absolute())
    if not folder.is_file():
        raise Unreadable(f"is missing: the folder {printable(str(folder))} does not exist. Check its name.")
    try:
        with zipfile.ZipFile(folder) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX/" not in name]
            member = archive.getinfo(_choose(names, wanted, folder))
            _check_size(member.file_size, member.compress_size)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable(f"is packed in {printable(folder.name)} by an unusual method. Unpack the zip first.")
            path = scratch / "zip" / PurePosixPath(member.filename).name
            path.parent.mkdir()
            with archive.open(member) as packed:
                _unpack(packed, path, member.compress_size)
    except _DAMAGED as error:
        raise Unreadable(
            f"cannot be read from {printable(str(folder))}, which is neither a folder nor a whole zip archive "
            f"without a password ({printable(str(error))}). Give the folder with the files, or download the zip again."
        ) from error
    return path, f"{folder.absolute()}/{member.filename}"


def is_candidate(name: str, wanted: str) -> bool:
    return name.lower() in (wanted.lower() + extension for extension in _EXTENSIONS)


def _choose(names: list[str], wanted: str, folder: Path) -> str:
    found = [name for name in names if is_candidate(PurePosixPath(name).name, wanted)]
    place = printable(str(folder))
    if len(found) > 1:
        raise Unreadable(f"has {len(found)} candidates in {place}: {listed(found)}. Keep one and move the rest away.")
    if found:
        return found[0]
    nearest = difflib.get_close_matches(f"{wanted}.csv", names, n=1, cutoff=0.5)
    advice = "Add it (.csv, .csv.gz or .parquet), or give the folder that has it."
    if archives := [name for name in names if name.lower().endswith(".zip")]:
        advice += f" If it is inside {shown(archives[0])}, give that zip in place of the folder."
    if nearest:
        advice = f"The nearest name there is {shown(nearest[0])}: if that is the file, rename it. {advice}"
    raise Unreadable(f"is missing from {place}. {advice}")


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def gunzip(path: Path, target: Path) -> Path:
    try:
        with gzip.open(path) as packed:
            _unpack(packed, target, path.stat().st_size)
    except _DAMAGED as error:
        raise Unreadable(f"is a damaged or cut-off gzip file ({error}). Download or pack it again.") from error
    return target


def refuse_impostor(start: bytes) -> None:
    """Name the kind of file that people most often take for a CSV file."""
    for pattern, text in _IMPOSTORS.items():
        if re.match(pattern, start):
            raise Unreadable(text)


def _unpack(packed: IO[bytes] | gzip.GzipFile, target: Path, packed_size: int) -> None:
    with target.open("wb") as out:
        while chunk := packed.read(CHUNK):
            _check_size(out.tell() + len(chunk), packed_size)
            out.write(chunk)


def _check_size(size: int, packed_size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        limit = f"{limits.UNPACKED_BYTES // 10**9} GB"
    elif size > max(limits.PACKING_RATIO_FROM_BYTES, limits.PACKING_RATIO * packed_size):
        limit = f"{limits.PACKING_RATIO} times its packed size"
    else:
        return
    raise Unreadable(f"unpacks to more than the limit of {limit}. If it is what you expect, unpack it yourself first.")
