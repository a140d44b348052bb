"""From a path or an open file to its bytes, unpacked if they are compressed, and from bytes to text."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from .._base.errors import InputError, TooLargeError, quoted

Source = str | os.PathLike[str] | IO[Any]

# A table of numbers packs to a half or a tenth. A file may unpack to the larger of these.
MOST_UNPACKED_BYTES = 200_000_000
MOST_TIMES_PACKED_SIZE = 100

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSORS = {rb"\x1f\x8b": "gzip", rb"BZh\d(1AY|\x17rE)": "bz2", rb"\xfd7zXZ": "lzma"}
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
# A few names cannot tell the Central European and Baltic pages from the Western one: Genève would be Genčve.
_ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *["cp1252", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030"],
]


@dataclass(frozen=True)
class File:
    """What a file holds, and where it lies if that is known."""

    raw: bytes
    path: Path | None = None
    encoding: str | None = None

    @property
    def is_workbook(self) -> bool:
        return self.raw.startswith((_ZIP, _OLD_EXCEL))

    @cached_property
    def utf8(self) -> bytes:
        """The text in UTF-8, with no byte order mark."""
        import chardet

        plain = self.raw.isascii()  # otherwise the one telling byte could be anywhere
        options: dict[str, Any] = {"max_bytes": 10_000 if plain else len(self.raw), "include_encodings": _ENCODINGS}
        encoding = self.encoding or chardet.detect(self.raw, **options)["encoding"] or ""
        try:
            return self.raw if encoding == "ascii" and plain else self.raw.decode(encoding).lstrip("\ufeff").encode()
        except (LookupError, UnicodeError) as error:
            raise InputError(
                "The file is no spreadsheet, nor text in a known encoding. Save it as CSV or Excel, or give encoding=."
            ) from error

    @property
    def opening(self) -> str:
        """Enough of the text to hold a signature."""
        return re.sub(r"\r\n?", "\n", self.utf8[:4000].decode(errors="ignore")).lstrip()

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline="")


def load(source: Source, encoding: str | None = None) -> File:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        return File(_unpacked(path.read_bytes()), path, encoding)
    if not hasattr(source, "read"):
        raise InputError(f"Expected a path or an open file, got a {type(source).__name__}.")
    content, name = source.read(), getattr(source, "name", None)
    place = Path(name) if isinstance(name, str) and name else None
    if isinstance(content, str):
        return File(content.encode(), place, "utf-8")
    return File(_unpacked(content), place, encoding)


def _unpacked(raw: bytes) -> bytes:
    most = max(MOST_UNPACKED_BYTES, MOST_TIMES_PACKED_SIZE * len(raw))
    for signature, module in _COMPRESSORS.items():
        if re.match(signature, raw):
            with _unpacking(), import_module(module).open(io.BytesIO(raw)) as stream:
                raw = _read_at_most(stream, most)
            break
    if raw.startswith(_ZIP):
        raw = _from_zip(raw, most)
    if raw.startswith(b"ustar", 257):
        raise InputError("The file is a tar archive. Unpack it, and read the table in it.")
    return raw


def _from_zip(raw: bytes, most: int) -> bytes:
    """A workbook as it is, or the one data file of an archive."""
    import zipfile

    with _unpacking(), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
        if _WORKBOOK_PARTS.intersection(names):
            _check_size(sum(part.file_size for part in archive.infolist()), most)
            return raw
        if about := next((name for name in names if re.fullmatch(r"[^/]+/metadata\.yaml", name)), None):
            with archive.open(about) as stream:
                names = _artifact_data(names, stream.read(10_000).decode())
        if len(names) != 1:
            raise InputError(f"The archive holds {quoted(names) or 'no file'}. Unpack it, and read one file.")
        _check_size(archive.getinfo(names[0]).file_size, most)
        with archive.open(names[0]) as stream:
            return _read_at_most(stream, most)


def _artifact_data(names: list[str], about: str) -> list[str]:
    """The tables in a QIIME 2 artifact."""
    tables = [name for name in names if re.fullmatch(r"[^/]+/data/[^/]+\.tsv", name)]
    if not tables:
        kind = re.search(r"^type: *(.*)", about, re.MULTILINE)
        raise InputError(
            f"This QIIME 2 artifact holds {kind[1] if kind else 'no table'}. "
            "Read a DistanceMatrix, such as `qiime diversity beta` writes."
        )
    return tables


def _read_at_most(stream: IO[bytes], most: int) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(1 << 22):
        content.write(piece)
        _check_size(content.tell(), most)
    return content.getvalue()


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise TooLargeError(
            f"The file unpacks to more than {most / 1e6:,.0f} MB. A compressed file may unpack to "
            f"{MOST_UNPACKED_BYTES / 1e6:.0f} MB or {MOST_TIMES_PACKED_SIZE} times its size, whichever is more. "
            "If you trust it, unpack it first."
        )


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each compressor has exception types of its own
        raise InputError(f"The file is compressed, but cannot be read: {error}. Is it complete?") from error
