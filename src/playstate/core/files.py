"""The bytes and text of a file, whether or not it is compressed."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from xopen import xopen

from playstate.core.errors import Refusal
from playstate.core.limits import LARGEST_FILE_BYTES

UTF_8 = "utf-8"
ZIP_MARK = b"PK\x03\x04"
PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
VIDEO_ENDINGS = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg"),
    *(".wmv", ".flv", ".mxf", ".3gp", ".ogv", ".vob", ".dv"),
)
_PIECE_BYTES = 1 << 22
_SMALL_BYTES = 1 << 28
_LINE_BYTES = 1 << 16


def is_video(source: object) -> bool:
    """By its name. A picture counts as a video of one frame."""
    endings = VIDEO_ENDINGS + PICTURE_ENDINGS
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() in endings


@contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    """A stream of the file's content, unpacked."""
    if path.is_dir():
        raise Refusal(path, "this is a folder", "Name a file in it")
    try:
        file = path.open("rb")
    except OSError as error:
        cause = "there is no such file" if not path.exists() else str(error.strerror).lower()
        raise Refusal(path, cause, "Check the path") from None
    try:
        # A stream with no name makes xopen judge by content: browsers unpack a .gz and keep it.
        with file, open(file.fileno(), "rb", closefd=False) as raw:
            is_zip = raw.peek(4).startswith(ZIP_MARK)
            with _only_member(path) if is_zip else xopen(raw, "rb", threads=0) as stream:
                yield stream
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # each decompressor has an error of its own
        raise cut_off(path, f"or damaged ({error})") from None


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        if any(name.startswith("xl/workbook.") for name in names):
            return path.open("rb")  # a workbook is read as the archive that it is
        if "[Content_Types].xml" in names:
            raise Refusal(path, "this is an Office file, but no Excel workbook", "Give a table")
        names = [name for name in names if not Path(name).name.startswith(".")]
        if len(names) != 1:
            raise Refusal(path, f"the archive holds {len(names)} files", "Unpack it")
        return archive.open(names[0])


def read_head(path: Path, size: int = _LINE_BYTES) -> bytes:
    with open_file(path) as stream:
        return stream.read(size)


def read_bytes(path: Path) -> bytes:
    """A file that unpacks to a large one is measured first, so that refusing it takes no memory."""
    with open_file(path) as stream:
        size = path.stat().st_size
        if size <= LARGEST_FILE_BYTES:
            data = stream.read(max(size, _SMALL_BYTES))
            size = len(data)
            while size <= LARGEST_FILE_BYTES and (piece := stream.read(_PIECE_BYTES)):
                size += len(piece)
    if size > LARGEST_FILE_BYTES:
        raise Refusal(
            path, f"the file holds over {LARGEST_FILE_BYTES >> 30} GB", "Give one match at a time"
        )
    return data if size == len(data) else read_head(path, size)


def read_utf8(path: Path, encoding: str | None = None) -> bytes:
    """The file's text in UTF-8, without a byte-order mark. Only tables can name an `encoding`."""
    data = read_bytes(path)
    try:
        if encoding not in (None, UTF_8) or not data.isascii():
            data = data.decode(encoding or UTF_8).removeprefix("\ufeff").encode()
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


def cut_off(path: Path, how: str) -> Refusal:
    return Refusal(path, f"the file is cut off {how}", "Copy or export it again")
