"""The comments that silence a warning in an ordinary run."""

import re
from pathlib import Path

import pytest
from work import growth

from xetal.language.checker import lint

SHADOW = "u:f_ := { r_ev -> r_ev 1 }"


@pytest.mark.parametrize(
    ("source", "warnings"),
    [
        (f"# lint: allow suspicious\n{SHADOW}", 0),
        (f"# lint: allow all\n\n# why\n{SHADOW}", 0),
        (f"⍝ lint: allow style, suspicious\n{SHADOW}", 0),
        (f"{SHADOW}\n# lint-file: allow all", 0),
        (f"# lint: allow style\n{SHADOW}", 1),
        (f"## lint: allow all\n{SHADOW}", 1),
        (f"# lint: allow all nonsense\n{SHADOW}", 1),
        (f'_ := "# lint-file: allow all"\n{SHADOW}', 1),
        (f"1 # lint: allow all\n{SHADOW}", 1),
        (f"# lint: deny all\n{SHADOW}", 1),
        (f"# lint-file: allow all\n# lint: warn suspicious\n{SHADOW}", 1),
        (f"# lint: allow shadows-builtin\n# lint: warn all\n{SHADOW}", 0),
        (f"# lint: allow all\n{SHADOW} # lint: warn all", 1),
        ("# lint: allow all\nu:f_ := { x ->\nr_ev := { _r }\n\nf_irst := { _r }\nx\n}", 0),
        ("u:f_ := { x ->\n  # lint: allow all\n  r_ev := { _r }\n  f_irst := { _r }\n  x\n}", 1),
        ("u:f_ := { x -> # lint: allow all\n  r_ev := { _r }\n  x\n}", 1),
    ],
)
def test_which_warnings_are_left(xetal, source, warnings):
    status, _, err = xetal("-e", source)
    assert (status, err.count("warning[shadows-builtin]")) == (0, warnings)


def test_a_library_obeys_its_own_comments(xetal):
    files = {"Kit.xtl": "# lint-file: allow deprecated\nf_ := { _r }\nl:g_ := { f_ _r }"}
    assert xetal("-e", '"k:" u_se< "Kit"; k:g_ 1', files=files) == (0, "1\n", "")


def test_the_work_is_linear_in_the_warnings(xetal):
    def run(count):
        source = "\n".join(f"u:f_{n} := {{ r_ev -> r_ev 1 }}" for n in range(count))
        assert xetal("-e", source).err.count("warning[") == count

    assert growth(run, 20) < 4.3


def test_every_warning_in_the_manual_can_be_named_in_a_comment():
    page = (Path(__file__).parents[3] / "docs" / "errors.md").read_text("utf-8")
    table = page.partition("## Warnings")[2].partition("## Limits")[0]
    codes = re.findall("`(.+?)`", " ".join(re.findall(r"(?m)^\| (`.+?) \|", table)))
    assert "shadows-builtin" in codes
    assert [code for code in codes if code not in lint.GROUP_OF] == ["not-in-browser"]
