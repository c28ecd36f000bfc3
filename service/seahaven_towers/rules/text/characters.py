"""Undoes what editors, phones and chat programs do to text."""

import codecs
import json
import re
import unicodedata

from ..errors import InvalidPosition

MAX_LENGTH = 32 * 1024
"""In bytes or characters. A board needs about 200."""
MAX_LINES = 500

_MISREAD_MARK = codecs.BOM_UTF8.decode("cp1252")
# A file that was converted to Windows line ends twice has two carriage returns.
_LINE_END = re.compile("\r\r\n|\r\n|[\n\r\v\f\x85\u2028\u2029]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_SUIT_EMOJI = {":clubs:": "♣", ":diamonds:": "♦", ":hearts:": "♥", ":spades:": "♠"}
_STAND_INS = {
    **dict.fromkeys("\u034f\ufe0e\ufe0f", ""),  # Invisible, but not of category Cf.
    **dict.fromkeys("\u2800\u3164", " "),  # Blanks that chat programs do not collapse.
    **dict.fromkeys("\u2018\u2019\u201c\u201d\u201e", '"'),
    "\u2212": "-",
    "\u3001": ",",
}


def plain_lines(board: str | bytes) -> list[str]:
    """The lines, with plain spaces and dashes, and with nothing invisible."""
    if not isinstance(board, str | bytes | bytearray):
        raise InvalidPosition("A board must be text.")
    if len(board) > MAX_LENGTH:
        raise InvalidPosition(f"The text is too long for a board: over {MAX_LENGTH // 1024} KiB.")
    text = board if isinstance(board, str) else board.decode(json.detect_encoding(board), "replace")
    # DOS ends a file with Ctrl-Z, and C a string with NUL.
    text = text.removeprefix(_MISREAD_MARK).rstrip("\0\x1a")
    text = _LINE_END.sub("\n", _TERMINAL_COLOUR.sub("", text))
    text = re.sub("|".join(_SUIT_EMOJI), lambda name: _SUIT_EMOJI[name[0]], text)
    # Taking one character at a time keeps this linear, which normalising the whole text is not.
    text = text.translate({ord(char): _plain(char) for char in set(text) if not char.isascii()})
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > MAX_LINES:
        raise InvalidPosition(f"The text is too long for a board: over {MAX_LINES} lines.")
    return lines


def _plain(char: str) -> str:
    if char in _STAND_INS:
        return _STAND_INS[char]
    if (plain := {"Cf": "", "Zs": " ", "Pd": "-"}.get(unicodedata.category(char))) is not None:
        return plain
    folded = unicodedata.normalize("NFKC", char)  # Full-width and "fancy" letters.
    return folded if len(folded) == 1 else char
