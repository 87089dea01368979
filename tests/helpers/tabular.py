"""Reading tables in a session of the `data` fixture. A table that is read is left in `T`."""

import re
from pathlib import Path

import pytest

from xetal import XetalError

IMPORT = '"d:" u_se< "Data"\n'
PETS = {"pet": ["cat", "dog"], "age": [3.0, None], "kg": [4.5, 30.0]}


def plain(table):
    """The columns as lists, with None for NaN."""
    return {name: [None if it != it else it for it in cells] for name, cells in table.items()}


def save(content, name="f"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read(data, content, layout="", name="f"):
    save(content, name)
    return plain(data.eval(f'T := {layout} d:r_eadTable{"As" * bool(layout)} "{name}"; T'))


def failure(data, code, kind="bad-data"):
    """The report of the error that the code ends in."""
    with pytest.raises(XetalError) as caught:
        data.eval(code)
    assert caught.value.code == kind
    return str(caught.value)


def refusal(data, content, name="f", kind="bad-data"):
    return failure(data, f'd:r_eadTable "{save(content, name)}"', kind)


def calls_in(report):
    return re.findall(r'`(\(\d+, [01]\) d:r_eadTableAs "[^"]*")`', report)
