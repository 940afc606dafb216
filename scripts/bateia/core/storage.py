"""Object storage: s3:// addresses, through the extra `s3`. Credentials stay in the AWS settings, unread by bateia."""

import contextlib
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bateia.core.errors import BateiaError

_SCHEME = "s3://"
# A server that is down is an error within seconds, where the libraries' defaults take minutes.
_PATIENCE = {"connect_timeout": 5, "read_timeout": 30}
_ONE_RETRY = {"retries": {"total_max_attempts": 2}}
_ADVICE = (
    "Check the address and the AWS settings: AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and "
    "AWS_ENDPOINT_URL for a server other than Amazon's."
)


class StorageError(BateiaError):
    """The server refused, or could not be reached."""


def is_remote(place: object) -> bool:
    """Whether this is an address and not a path. One that bateia cannot use is refused without being repeated."""
    if not isinstance(place, str) or not re.match("[A-Za-z][A-Za-z0-9+]+://", place):
        return False
    if not re.fullmatch(r"s3://[A-Za-z0-9._-]+(/[^?@]*)?", place):
        raise BateiaError(
            "An address must be like s3://bucket/folder, with no ? or @. Credentials go in the AWS settings."
        )
    return True


@contextlib.contextmanager
def opened(address: str, doing: str) -> Iterator[tuple[Any, str]]:
    """An fsspec file system and the address's path in it. A failure in the block becomes "Cannot <doing> ..."."""
    try:
        import s3fs
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session
    except ImportError as error:
        raise BateiaError(f"{address} needs the extra `s3`. Install it: pip install 'bateia[s3]'") from error
    from aiohttp import ClientError as TransferError
    from fsspec.exceptions import FSTimeoutError

    try:
        aws = Session()
        attempts, mode = aws.get_config_variable("max_attempts"), aws.get_config_variable("retry_mode")
        config = _PATIENCE | ({} if attempts or mode != "legacy" else _ONE_RETRY)
        files = s3fs.S3FileSystem(skip_instance_cache=True, use_listings_cache=False, config_kwargs=config)
        # s3fs tries again on top of that, and is what resumes a download that was cut.
        files.retries = min(attempts or 2, 2)
        yield files, address.removeprefix(_SCHEME).rstrip("/")
    except (OSError, ValueError, BotoCoreError, ClientError, TransferError, FSTimeoutError) as error:
        raise StorageError(f"Cannot {doing} {address}: {_reason(error)}. {_ADVICE}") from None


def fetch(address: str, folder: Path, wanted: Callable[[str], bool]) -> Path:
    """Copy a zip, or the wanted files of a folder, into `folder`, and return what stands for the address there.

    A folder's other files become empty ones, so that a message about a missing file can give the nearest name.
    """
    with opened(address, "read") as (files, root):
        if "/" in root and files.isfile(root) and not files.isdir(root):
            _download(files, root, folder / "data.zip")
            return folder / "data.zip"
        for entry in files.ls(root, detail=True):
            name = entry["name"].rpartition("/")[2]
            if entry["type"] != "file" or name in ("", ".", "..") or "\\" in name:
                continue
            if wanted(name):
                _download(files, entry["name"], folder / name)
            else:
                with contextlib.suppress(OSError, ValueError):
                    (folder / name).touch()
    return folder


def _download(files: Any, key: str, file: Path) -> None:
    """An opened object asks for every range by its ETag, so two versions are never spliced. `get_file` does not."""
    with files.open(key, "rb") as source, file.open("wb") as target:
        shutil.copyfileobj(source, target)


def _reason(error: Exception) -> str:
    """In words of our own where the error's might quote a request, which carries the access key and the token."""
    if type(error).__name__ == "FileExpired":
        return "an object changed while it was being read"
    answer = getattr(error.__cause__ or error, "response", None)
    if isinstance(answer, dict):
        return f"the server answered {answer.get('Error', {}).get('Code')}"
    if isinstance(error, FileNotFoundError):
        return "there is nothing at that address"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    kind = type(error).__name__
    if re.search("Connect|Timeout|Payload|Incomplete", kind):
        return f"the server cannot be reached, or went away ({kind})"
    return "no usable credentials were found" if "Credential" in kind else kind
