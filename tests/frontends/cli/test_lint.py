"""`xetal lint`: its output, its levels and its status."""

import json
import re

import pytest

from xetal.analysis.lint.lints import DESCRIPTIONS

UNUSED = "u:f_ := { a b -> a }"


def test_a_clean_file_prints_nothing(xetal):
    assert xetal("lint", "-e", "1 + 2") == (0, "", "")


def test_the_findings_of_several_files(xetal):
    files = {"a.xtl": f"{UNUSED}\nu:g_ := {{ c d -> c }}", "b.xtl": "nope\n1 + )"}
    status, out, err = xetal("lint", "a.xtl", "b.xtl", files=files)
    assert (status, out) == (1, "")
    assert [re.sub(": .* at ", " ", line) for line in err.splitlines()][:-1] == [
        "warning[unused-binding] a.xtl:1:13",
        "  note: unused-binding is in the group suspicious; "
        "see `xetal lint --explain unused-binding`",
        "warning[unused-binding] a.xtl:2:13",
        "error[undefined-name] b.xtl:1:1",
        "error[missing-argument] b.xtl:2:3",
        "2 warning(s), 2 error(s)",
    ]
    assert err.splitlines()[-1].startswith("error[lint-denied]")


def test_a_missing_file_does_not_stop_the_others(xetal):
    status, _, err = xetal("lint", "none.xtl", "a.xtl", files={"a.xtl": UNUSED})
    assert status == 1
    assert re.findall(r"(?m)^\w+\[(.*?)\]", err) == ["io", "unused-binding", "lint-denied"]


@pytest.mark.parametrize(
    ("options", "comment", "level"),
    [
        ("", "", "warn"),
        ("-A unused-binding", "", None),
        ("--deny suspicious", "", "deny"),
        ("-D all -A suspicious", "", None),
        ("-W unused-binding -D suspicious", "", "warn"),
        ("-D all -A all", "", "deny"),
        ("-D unused-binding", "# lint-file: allow all", None),
        ("-A all", "# lint: deny unused-binding", "deny"),
        ("-D pedantic -D upper-case-name", "", "warn"),
    ],
)
def test_levels(xetal, options, comment, level):
    status, out, _ = xetal(
        "lint", *options.split(), "--format", "json", "-e", f"{comment}\n{UNUSED}"
    )
    assert [json.loads(line)["level"] for line in out.splitlines()] == ([level] if level else [])
    assert status == (level == "deny")


def test_json(xetal):
    _, out, err = xetal("lint", "--format", "json", "-", stdin='"😀"; ᵘf̲ ← { a → bb ← 1; a }')
    assert err == ""
    assert list(json.loads(out).items()) == [
        *{"lint": "unused-binding", "group": "suspicious", "level": "warn", "file": "-"}.items(),
        *{"line": 1, "col": 18, "end_line": 1, "end_col": 20}.items(),
        ("message", "the local `bb` is never read; if that is meant, write `_`"),
        ("fix", [{"start": 27, "end": 29, "replacement": "_"}]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff⍝ é\r\n{ a → bb ← 1; a }\r\n",
        "\n\n{ a -> bb := 1; a }",
        "a.xtl\n\n1\n2{ a → bb ← 1; a }\n",
    ],
)
def test_a_fix_counts_the_bytes_of_the_file_as_saved(xetal, text):
    [fix] = json.loads(xetal("lint", "--format=json", "a.xtl", files={"a.xtl": text}).out)["fix"]
    assert text.encode()[fix["start"] : fix["end"]] == b"bb"


def test_the_list(xetal):
    heading, *rows = xetal("lint", "--list").out.splitlines()
    assert heading == f"{'LINT':20} {'GROUP':12} {'LEVEL':6} SUMMARY"
    assert [row.split()[0] for row in rows] == list(DESCRIPTIONS)


@pytest.mark.parametrize("lint", DESCRIPTIONS)
def test_the_example_of_a_lint_draws_it(xetal, lint):
    title, *_, example = xetal("lint", "--explain", lint).out.split("\n\n")
    assert re.fullmatch(rf"{lint} \(\w+, warn by default\)", title)
    assert re.findall(r"(?m)^\w+\[(.*?)\]", xetal("lint", "-e", example).err) == [lint]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("lint -A unused -e 1", 1, "error[unknown-lint]"),
        ("lint --explain nonsense", 1, "error[unknown-lint]"),
        ("lint", 1, "error[no-input]"),
        ("lint --list --explain missing-bang", 2, "usage"),
        ("lint --format xml -e 1", 2, "usage"),
        ("lint a.xtl -e 1", 2, "usage"),
        ("lint --fix a.xtl", 2, "unrecognized"),
        ("run -D all -e 1", 2, "go with lint"),
    ],
)
def test_a_wrong_command_line(xetal, words, status, said):
    outcome = xetal(*words.split())
    assert outcome.status == status
    assert said in outcome.err


def test_control_characters_stay_text(xetal):
    assert "\x1b" not in xetal("lint", "-e", '"k:" u_se< "\x1b[2J"').err


def test_a_command_wins_over_a_file_of_its_name(xetal):
    assert "error[no-input]" in xetal("lint", files={"lint": "1"}).err
    assert xetal("run", "lint").out == xetal("./lint").out == "1\n"
