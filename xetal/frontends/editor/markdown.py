"""Help as Markdown. A file's own comments stay text: they can make no link and load no picture."""

import re

from xetal.analysis.hovering import Hover


def hover_markdown(hover: Hover) -> str:
    prose, prompt, examples = re.split(r"(?m)(^>> |\Z)", hover.doc, maxsplit=1)
    parts = [_block(hover.heading), _prose(prose), _block(prompt + examples)]
    return "\n\n".join(filter(None, parts))


def _block(code: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return code and f"{fence}xetal\n{code}\n{fence}"


def _prose(text: str) -> str:
    """Only `code` keeps its meaning."""
    marked = r"(?<!`)(`[^`\n]+`)(?!`)|[][\\`*_<>#!|~&]"
    return re.sub(marked, lambda found: found[1] or "\\" + found[0], text.strip())
