"""Makes someone's text safe to put inside XML or a shell command."""

import re
import shlex
import sys

# XML cannot hold these characters at all, even as references.
_NOT_XML = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_NOT_XML |= dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD)
_XML = _NOT_XML | str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def xml_text(text: str) -> str:
    """The text as the content of an element. A control character becomes its symbol, as in ␛."""
    return text.translate(_XML)


def shell_command(*words: str) -> str:
    """A command to paste into this platform's shell."""
    if sys.platform == "win32":  # cmd has only double quotes, which no file's name can hold
        return " ".join(it if re.fullmatch(r"[\w.:/\\-]+", it) else f'"{it}"' for it in words)
    return shlex.join(words)
