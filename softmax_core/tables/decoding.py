"""From bytes to text."""

import codecs
import io
import math

import charset_normalizer

from softmax_core.tables.errors import TableError

# Each codec, under the name that people know it by.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "gb18030": "GBK",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp950": "Big5",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "mac-roman": "Mac Roman",
}
# A table has too few words to tell more than these apart. The others have to be chosen.
DETECTED = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding, which is detected if it is None."""
    if encoding is None:
        # The library ranks readings by their likeness to prose, which a table is not. So none is
        # too messy, and valid UTF-8 comes first.
        matches = charset_normalizer.from_bytes(content, cp_isolation=DETECTED, threshold=math.inf)
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise TableError("not_a_table")
        encoding = codecs.lookup(match.encoding).name
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (UnicodeError, LookupError):
        raise TableError("unknown_encoding", encoding=ENCODINGS.get(encoding, encoding)) from None
    return text.replace("\0", "").lstrip("\N{BYTE ORDER MARK}").rstrip("\n"), encoding
