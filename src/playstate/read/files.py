"""The bytes and text of a file, whether or not it is compressed."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from playstate.errors import Refusal
from playstate.read.limits import LARGEST_FILE_BYTES

_PIECE_BYTES = 1 << 26
_LINE_BYTES = 1 << 16
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    """A stream of the file's content, unpacked."""
    if path.is_dir():
        raise Refusal(path, "this is a folder", "Name a file in it")
    try:
        with path.open("rb") as raw:
            magic = raw.read(6)
    except OSError as error:
        cause = "there is no such file" if not path.exists() else str(error.strerror).lower()
        raise Refusal(path, cause, "Check the path") from None
    try:
        with _unpack(path, magic) as stream:
            yield stream
    except _DAMAGE as error:
        raise Refusal(
            path, f"the file is cut off or damaged ({error})", "Copy or export it again"
        ) from None


def _unpack(path: Path, magic: bytes) -> Any:
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(path)
    if magic.startswith(b"BZh"):
        return bz2.open(path)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(path)
    if magic.startswith(b"PK\x03\x04"):
        return _only_member(path)
    if magic.startswith(b"\x28\xb5\x2f\xfd"):
        raise Refusal(path, "the file is packed with Zstandard", "Unpack it, or use gzip")
    return path.open("rb")


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        if "[Content_Types].xml" in names:
            raise Refusal(path, "this is an Excel or Office file", "Save it as CSV")
        names = [name for name in names if not Path(name).name.startswith(".")]
        if len(names) != 1:
            raise Refusal(path, f"the archive holds {len(names)} files", "Unpack it and name one")
        try:
            return archive.open(names[0])
        except (RuntimeError, NotImplementedError) as error:
            raise Refusal(path, f"the archive cannot be opened ({error})", "Unpack it") from None


def read_head(path: Path, size: int = 1 << 16) -> bytes:
    with open_file(path) as stream:
        return stream.read(size)


def read_bytes(path: Path) -> bytes:
    pieces: list[bytes] = []
    with open_file(path) as stream:
        size = path.stat().st_size
        while size <= LARGEST_FILE_BYTES and (piece := stream.read(max(size, _PIECE_BYTES))):
            pieces.append(piece)
            size = sum(map(len, pieces))
    if size > LARGEST_FILE_BYTES:
        raise Refusal(
            path, f"the file holds over {LARGEST_FILE_BYTES >> 30} GB", "Give one match at a time"
        )
    return b"".join(pieces)


def read_utf8(path: Path, encoding: str | None = None) -> bytes:
    """The file's text in UTF-8, without a byte-order mark. Only tables can name an `encoding`."""
    data = read_bytes(path)
    try:
        if encoding not in (None, "utf-8") or not data.isascii():
            data = data.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
        return data if b"\n" in data[:_LINE_BYTES] else data.replace(b"\r", b"\n")
    except LookupError:
        raise Refusal(
            path, f"{encoding!r} is not an encoding", "Give --encoding a name such as cp1252"
        ) from None
    except UnicodeError:
        raise not_text(path, encoding) from None


def not_text(path: Path, encoding: str | None) -> Refusal:
    if encoding is None:
        return Refusal(path, "the file is not UTF-8 text", "Save it as UTF-8")
    return Refusal(
        path,
        f"the file is not {encoding.upper()} text, or is in an unknown format",
        "If it is text, name its encoding with --encoding, such as cp1252 or utf-16",
    )
