"""What an editor asks about a place. In each text, `‸` marks the cursor."""

import pytest

from xetal.analysis import analyse
from xetal.analysis.editing import navigation, rewriting
from xetal.analysis.editing.completing import complete
from xetal.language.diagnostics.errors import XetalError
from xetal.language.text.edits import applied


def at(text, path=None):
    return analyse(text.replace("‸", ""), path), text.index("‸")


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("v := 1.5 2.5\n‸v", "v : Float, shape 2"),
        ("n‸ := 3", "n : Int, a scalar"),
        ('1 +\n‸t := "abc"', "t : Char, shape 3"),
        ("t_ally 1.5 ‸2.5 3.5", "Float, shape 3"),
        ("ᵘf̲ ← { 2 × ⍵ }\n'ᵘ‸f̲ e̲ach 1", "u:f_ : Num a => a -> a"),
        ("u:f_ := { ‸x -> x + 0.5 }", "x : Float"),
        ("r_e‸v_2 2 2 r_eshape 1", "r_ev : a -> a"),
        ('"1 > 0" ‸i_f< "1; 2"', "i_f< : macro (code, code)"),
        ('v := 1.5 2.5\n@ f_ormat< "is {‸v}"', "v : Float, shape 2"),
        ("bad := 1 +\n‸bad", "bad"),
    ],
)
def test_hover(text, heading):
    analysis, offset = at(text)
    assert analysis.hover(offset).heading.splitlines()[0] == heading


@pytest.mark.parametrize("text", ["‸nope", "1 # a ‸comment", "1\n‸\n2", "‸"])
def test_nothing_to_hover_over(text):
    analysis, offset = at(text)
    assert analysis.hover(offset) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("## Twice it.\nu:f_ := { 2 * _r }\n‸u:f_ 1", "Twice it."),
        ("1 ‸d_rop 7 8", "Without the first n cells"),
        ('"s:" u_se< "Stats"\n‸s:m_ean 1.0', "mean"),
    ],
)
def test_hover_has_the_help(text, words):
    analysis, offset = at(text)
    assert words in analysis.hover(offset).doc


def test_only_arrays_get_a_shape_hint():
    assert analyse('v := 1 2 3\nn := 4\nt := "ab"\nv').shape_hints() == [(1, "3"), (19, "2")]


def test_token_classes():
    classes = analyse('ᵘf̲ ← { g̲ x → g̲ r̲ev x² } ⍝ so\n"a" 1.2.3').token_classes()
    assert [f"{each.span.text} {each.style}" for each in classes if each.style != "punct"] == [
        *("ᵘf̲ userfunc", "g̲ parameter", "x parameter", "g̲ parameter", "r̲ev builtin"),
        *("x parameter", "² exponent", "⍝ so comment", '"a" string', "1.2. error", "3 number"),
    ]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("2 3 resh‸", "r_eshape"),
        ("a ← 2 3 resh‸", "r̲eshape"),
        ("total := 1\ntot‸", "total"),
        ("u:f_ := { weights ->\n  hidden := 1\n  2 * wei‸", "weights"),
        ("u:f_ := { x ->\n  hidden := 1\n  (hid‸ +\n}", "hidden"),
        ('"nn:" u_se< "NN"\nnn:softm‸', "nn:s_oftmax"),
        ("u:f_ := { weights -> weights }\nweight‸", None),
        ("1 # resh‸", None),
    ],
)
def test_completion(text, first):
    offered = [each.edit.replacement for each in complete(*at(text))]
    assert offered[:1] == ([first] if first else [])


@pytest.mark.parametrize(
    ("use", "file", "start"),
    [
        ("own := 1; ‸own", "main.xtl", "own := 1"),
        ("own := 1; { own -> ‸own }", "main.xtl", "own ->"),
        ("‸k:f_ 1", "Kit.xtl", "ˡf̲ ←"),
        ("@ ‸k:o_ne< @", "Kit.xtlm", "m:o_ne< :="),
        ('"s:" u_se< "‸Stats"', "Stats.xtl", ""),
        ('"d:" u_se< "Data"; ‸d:r_eadCsv "a"', "table_files.py", "@"),
    ],
)
def test_definition(tmp_path, use, file, start):
    (tmp_path / "Kit.xtl").write_text("\nˡf̲ ← { ⍵ }", "utf-8")
    (tmp_path / "Kit.xtlm").write_text('\nm:o_ne< := { @ @ -> "1" }')
    span = navigation.definition(*at(f'"k:" u_se< "Kit"\n{use}', tmp_path / "main.xtl"))
    assert span.source.path.name == file
    assert span.source.text.startswith(start, span.start)


def test_references_follow_the_scopes():
    analysis, offset = at("x := 1\n{ x -> x } ‸x\n{ x + _r }")
    assert [(it.line, it.column) for it in navigation.references(analysis, offset)] == [
        (1, 1),
        (2, 12),
        (3, 3),
    ]
    assert len(navigation.references(analysis, offset, with_binding=False)) == 2


def test_the_outline():
    text = (
        '"s:" u_se< "Stats"\n(a, b) := (1, 0.5)\nu:f_ := { x -> y := x }\nn! := 1\nn! := 2\nc := +'
    )
    assert [each[:3] for each in navigation.outline(analyse(text))][:5] == [
        ("s:", "import", "Stats"),
        ("a", "variable", "Int"),
        ("b", "variable", "Float"),
        ("u:f_", "function", "Any a => a -> a"),
        ("n!", "variable", "Int"),
    ]


@pytest.mark.parametrize(
    ("text", "name", "renamed"),
    [
        ('‸x := 1; { x -> x } x # x\n"x"', "y", 'y := 1; { x -> x } y # x\n"x"'),
        ("ᵘf̲ ← { ⍵ }; '‸ᵘf̲ e̲ach ᵘf̲₁ ᵘf̲² 1 2", "u:g_o", "ᵘg̲o ← { ⍵ }; 'ᵘg̲o e̲ach ᵘg̲o₁ ᵘg̲o² 1 2"),
        ("‸u:f_ := { _r }", "ᵘg̲", "u:g_ := { _r }"),
        ('‸n := 1; "n > 0" i_f< "n; 0 - n"', "k", 'k := 1; "k > 0" i_f< "k; 0 - k"'),
        ('‸n := 1; @ f_ormat< "n is {n}, {n}"', "k", 'k := 1; @ f_ormat< "n is {k}, {k}"'),
        ("{ ~‸a (b, c) -> a + b + c }", "z", "{ ~z (b, c) -> z + b + c }"),
        ("‸n! := 1; { @ -> n! := n! + 1 }", "k!", "k! := 1; { @ -> k! := k! + 1 }"),
    ],
)
def test_rename(text, name, renamed):
    analysis, offset = at(text)
    assert applied(rewriting.rename(analysis, offset, name), analysis.source.text) == renamed


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("‸r_ev 1", "f_", "this file binds"),
        ('"s:" u_se< "Stats"; ‸s:m_ean 1.0', "s:a_vg", "this file binds"),
        ("{ ‸_r }", "x", "this file binds"),
        ("‸x := 1; x +", "y", "cannot be read"),
        ("‸x := 1", "a b", "not a name"),
        ("‸x := 1", "", "not a name"),
        ("‸x := 1; y := 2", "y", "already bound"),
        ("‸u:f_ := { _r }", "g_", "needs a namespace"),
        ("‸x := 1; { y -> x + y }", "y", "hide"),
        ('‸xa := 1; "a" e_ach< "x$w + 1"', "y", "not defined"),
    ],
)
def test_a_rename_that_is_refused(text, name, reason):
    with pytest.raises(XetalError, match=reason):
        rewriting.rename(*at(text), name)


def test_respelling_goes_both_ways():
    plain = '#!/usr/bin/env xetal\nu:f_ := { 2 * _r } # a_b\n\n"a_b * 😀"\n'
    drawn = '#!/usr/bin/env xetal\nᵘf̲ ← { 2 × ⍵ } ⍝ a_b\n\n"a_b * 😀"\n'
    assert applied(rewriting.respelling(analyse(plain), True), plain) == drawn
    assert applied(rewriting.respelling(analyse(drawn), False), drawn) == plain
    assert rewriting.respelling(analyse(plain), False) == []
    assert rewriting.respelling(analyse('⍝!/bin/xetal\nⁿⁿ⁼u̲se< "NN"'), True) == []
    assert rewriting.respelling(analyse(plain + '"open'), True) == []


def test_a_shape_that_is_partly_known():
    analysis, offset = at("X := ((r_oll! 5) c_at 8) ‸r_eshape 0.5")
    assert analysis.hover(0).heading == "X : Float, shape ? 8"
    assert analysis.hover(offset).heading.endswith("\nhere it gives Float, shape ? 8")
    assert analysis.shape_hints() == [(1, "? 8")]
