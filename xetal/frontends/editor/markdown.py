"""Help as Markdown. A file's own comments stay text: they can make no link and load no picture."""

import re

from xetal.analysis.editing.hovering import Hover

# Renderers disagree on where code ends, so code that would be a link or a tag is escaped as well.
_CODE = r"(?<!`)`(?:(?!\]\(|<[\w/!?])[^`\n])+`(?!`)"
_ADDRESS = r"(?<=\w)\.(?=\w)|:(?=//)|(?<=\w)@"  # what makes a bare address a link
_MARKED = re.compile(rf"(?P<code>{_CODE})|{_ADDRESS}|[][\\`*_<>#!|~&]")


def hover_markdown(hover: Hover) -> str:
    prose, prompt, examples = re.split(r"(?m)(^>> |\Z)", hover.doc, maxsplit=1)
    parts = [_block(hover.heading), _prose(prose), _block(prompt + examples)]
    return "\n\n".join(filter(None, parts))


def _block(code: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return code and f"{fence}xetal\n{code}\n{fence}"


def _prose(text: str) -> str:
    """Only `code` keeps its meaning."""
    return _MARKED.sub(lambda found: found["code"] or "\\" + found[0], text.strip())
