"""Works out a file's encoding and line ends from its bytes, a chunk at a time, and makes it plain UTF-8."""

import codecs
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bateia.intake.finding import CHUNK, first_bytes
from bateia.intake.report import Unreadable

# Bytes that do not decode become NUL, which no text holds, so one search finds both.
codecs.register_error("bateia_nul", lambda error: ("\0", getattr(error, "end", 0)))

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_NAMES = {"utf-8-sig": "UTF-8", "utf-16-le": "UTF-16", "utf-16-be": "UTF-16", "cp1252": "Windows-1252"}
_RESAVE = 'Correct that line or get a fresh copy, and save the file as "CSV UTF-8".'
# DuckDB reads `"a" "b"` as `a b`. A quoted space and doubled quotes look alike, but have other neighbours.
_SPLICED = re.compile(rb'" (?:(?<=[^",;|\s]" ) *"| *"[^",;|\s])')


@dataclass
class Scan:
    """What one pass over the bytes found."""

    checksum: str = ""
    utf8: bool = True
    line_ends: str = "LF"
    last_line: int = 0  # The last one with anything on it.
    empty_last_lines: int = 0
    open_end: bool = False  # The last value is closed by neither a line end nor a quote.
    spliced_quotes: bool = False


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk + file.readline(CHUNK)


def scan(path: Path) -> Scan:
    found, digest, decoder = Scan(), hashlib.sha256(), codecs.getincrementaldecoder("utf-8")()
    lf = cr = crlf = 0
    chunk = b""
    for chunk in _chunks(path):
        digest.update(chunk)
        lf += len(chunk) - len(chunk.replace(b"\n", b""))  # Faster than count(), which does not use memchr.
        if b"\r" in chunk:
            cr += chunk.count(b"\r")
            crlf += chunk.count(b"\r\n")
        found.spliced_quotes = found.spliced_quotes or (b" " in chunk and bool(_SPLICED.search(chunk)))
        found.utf8 = found.utf8 and b"\0" not in chunk and _decodes(decoder, chunk)
    found.utf8 = found.utf8 and _decodes(decoder, b"\n")
    found.checksum = digest.hexdigest()
    ends = [name for name, count in (("LF", lf - crlf), ("CRLF", crlf), ("CR", cr - crlf)) if count]
    found.line_ends = "mixed" if len(ends) > 1 else (*ends, "LF")[0]
    closing = chunk.count(b"\n", len(chunk.rstrip(b"\r\n")))
    found.last_line, found.empty_last_lines = lf - closing + 1, max(closing - 1, 0)
    found.open_end = not chunk.endswith((b"\n", b"\r", b'"'))
    return found


def _decodes(decoder: codecs.IncrementalDecoder, chunk: bytes) -> bool:
    try:
        decoder.decode(chunk)
    except UnicodeDecodeError:
        return False
    return True


def as_utf8(path: Path, found: Scan, target: Path) -> tuple[Path, str]:
    """The file itself when it is UTF-8 with LF or CRLF throughout, else such a copy; and the encoding's name."""
    if found.utf8 and found.line_ends in ("LF", "CRLF"):
        return path, "UTF-8"
    codec = "utf-8-sig" if found.utf8 else _codec(path)
    name, line = _NAMES.get(codec, codec.upper()), 1
    with path.open(encoding=codec, errors="bateia_nul") as text, target.open("wb") as out:
        while chunk := text.read(CHUNK):
            if (at := chunk.find("\0")) >= 0:
                line += chunk.count("\n", 0, at)
                known = "valid in none of UTF-8, UTF-16 and Windows-1252"
                if codec != "cp1252":
                    known = f"not valid text in {name}, the encoding of the rest of the file"
                raise Unreadable(f"has bytes on line {line} that are {known}. {_RESAVE}", line)
            line += chunk.count("\n")
            out.write(chunk.encode())
    return target, name


def _codec(path: Path) -> str:
    """The encoding of a file that is not valid UTF-8."""
    start = first_bytes(path)
    for mark, codec in _MARKS.items():
        if start.startswith(mark):
            return codec
    for codec, high, low in (("utf-16-le", start[1::2], start[::2]), ("utf-16-be", start[::2], start[1::2])):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 4:
            return codec
    valid = western = invalid = 0
    for chunk in _chunks(path):
        text = chunk.decode(errors="ignore")
        plain = len(text.encode("ascii", "ignore"))
        invalid += len(chunk) - len(text.encode())
        valid += len(text) - plain
        western += len(text.encode("cp1252", "ignore")) - plain
    # Reading damaged UTF-8 as Windows-1252 would garble every accent. Windows-1252 is valid UTF-8 only here and
    # there, by chance, and then hardly ever spells a western letter.
    return "utf-8" if valid > invalid or western * 100 > invalid else "cp1252"
