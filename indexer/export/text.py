"""Text from videos and file names, made harmless for terminals and files."""

import json
import re
from typing import Any

# Control characters, line separators, the controls that reorder text, and the bytes of undecodable file names.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    """One line that only shows text: whatever a terminal would obey, or could not encode, is spelled out."""
    line = str(text)
    return line if line.isprintable() else _UNSAFE.sub(lambda match: _spelled(ord(match[0])), line)


def plain_lines(text: str) -> list[str]:
    return [plain(line.replace("\t", " ")) for line in re.split(r"\r\n?|\n", text)]


def json_line(value: Any) -> str:
    """JSON that keeps other scripts readable, and escapes what `plain` would."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def _spelled(code: int) -> str:
    if 0xDC80 <= code <= 0xDCFF:  # how Python holds a byte that it could not decode
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
