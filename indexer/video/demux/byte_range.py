"""A range of a file's bytes, which FFmpeg reads as if it were a file."""

import os
from collections.abc import Callable
from typing import BinaryIO


class ByteRange:
    """`on_read` is called at each read, so that a long search for streams can show that it is alive."""

    def __init__(self, file: BinaryIO, span: range, on_read: Callable[[], None] | None = None) -> None:
        self._file, self._span, self._on_read = file, span, on_read
        self.seek(0)

    def read(self, size: int) -> bytes:
        if self._on_read:
            self._on_read()
        return self._file.read(max(min(size, len(self._span) - self.tell()), 0))

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = len(self._span) if whence == os.SEEK_END else self.tell() if whence == os.SEEK_CUR else 0
        return self._file.seek(self._span.start + base + offset) - self._span.start

    def tell(self) -> int:
        return self._file.tell() - self._span.start
