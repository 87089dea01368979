"""What an error says, and where it points."""

import pytest


def test_the_layout_and_the_calling_line(xetal):
    program = "ᵘp̲ick ← { v →\n  r̲ev 5 s̲elect v\n}\np̲rint! 0\n1 + ᵘp̲ick 1 2"
    assert xetal("main.xtl", files={"main.xtl": program}) == (
        1,
        "0\n0\n",
        "error[index]: `s_elect` found no position 5 in 2 cells\n"
        " --> main.xtl:2:8\n"
        "  |\n"
        "2 |   r̲ev 5 s̲elect v\n"
        "  |       ^^^^^^^^^^\n"
        "5 | 1 + ᵘp̲ick 1 2\n"
        "  |     --------- called from here\n",
    )


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("1 2 + 2 2 r_eshape 3", ["`+`", "shape 2 on", "shape 2 2 on"]),
        ("(2 3 r_eshape 1) '+ '* i_nner 2 2 r_eshape 1", ["`i_nner`", "shape 2 3", "shape 2 2"]),
        ("n := 3\nn * 0.25", ["`*` expected Int", "found Float", "bound on line 1", "`f_loat`"]),
        ("{ x -> x ? 3; 4 } 1.0", ["a condition", "`f_loor`"]),
        ('1 + "2"', ["drop the quotes"]),
        ("1 + e_nclose 2", ["`d_isclose`"]),
        ('"a" "b" c_at "c"', ["`e_nclose`"]),
        ('s_ort "b" "a"', ["`g_rade m_ix w`"]),
        ("(x, y) := 1.5 2.5", ["`s_elect`"]),
        ("1 + (1, 2)", ["with a pattern"]),
        ("(r_ange 6) c_at_2 7 8 9", ["no axis 2", "shape 6 on the left", "shape 3 on the right"]),
        ('3 t_ake "a" "b"', ["no blank item"]),
        ("x := 1 2; wibble x", ["`wibble` is not defined", "underline"]),
        ("{ one two -> one two }", ["`c_at`"]),
        ("1 + m_od 2", ["missing an argument"]),
        ("4 n_eg 5", ["an argument too many"]),
        ("u:s_um := '+ r_/; u:s_um 0.5", ["not bound to a lambda"]),
        ("2 3 reshape 1", ["did you mean `r_eshape`?"]),
        ("2 3 r_eshap 1", ["did you mean `r_eshape`?"]),
        ("total := 1; totl", ["did you mean `total`?"]),
        ("u:d_ouble := { 2 * _r }; d_ouble 3", ["did you mean `u:d_ouble`?"]),
        ("u:d_ouble := { 2 * _r }; u:double 3", ["did you mean `u:d_ouble`?"]),
        ('"nn:" u_se< "NN"; nn:s_oftmx 1', ["did you mean `nn:s_oftmax`?"]),
        ("\u1e5fev 1 2", ["U+1E5F", "`r_`"]),
        ("“a”", ["U+201C", "straight double quote"]),
        ("1\u00a02", ["NO-BREAK SPACE", "an ordinary space"]),
        ('n_umbers "1\\n2,5"', ["'2,5' on line 2"]),
    ],
)
def test_the_message_helps(xetal, source, words):
    err = xetal("-e", source).err
    assert [word for word in words if word not in err] == []


FILES = {
    "Kit.xtl": "l:f_ine := { _r }\nˡh̲alf ← { 1 + 2 d̲iv ⍵ }",
    "Typo.xtl": "\nl:f_ := { 1 + nope }",
    "Mac.xtlm": 'm:t_wice< := { @ t -> "2 * (" c_at t c_at ")" }\nm:b_ad< := { @ @ -> f_irst "" }',
}


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("r̲ev r̲ev nope", "main.xtl:1:11"),
        ("2 * (1 + 2", "main.xtl:1:5"),
        ('"k:" u_se< "Kit"\nk:h_alf 0', "Kit.xtl:2:16"),
        ('"k:" u_se< "Typo"', "Typo.xtl:2:9"),
        ('1\n"1 > 0" i_f< "1; 2 + nope"', "main.xtl:2:22"),
        ('@ f_ormat< "\\t\\"{1}\\" {1 d_iv 0}"', "main.xtl:1:24"),
        ('"1" i_f< r#"1; "0" i_f< "1; 4 + 2-2""#', "main.xtl:1:34"),
        ('ʷ⁼u̲se< "Mac"\n@ ʷt̲wice< c"1 + (\n r̲ev 2 d̲iv 0)"', "main.xtl:3:7"),
        ('"w:" u_se< "Mac"\n1 + @ w:t_wice< "\\"a\\""', "main.xtl:2:5"),
        ('"w:" u_se< "Mac"\n@ w:b_ad< @', "Mac.xtlm:2:21"),
        ('"index" c_atch< "0"', "main.xtl:1:1"),
    ],
)
def test_the_place(xetal, source, place):
    err = xetal("main.xtl", files={"main.xtl": source, **FILES}).err
    assert err.splitlines()[1].strip() == f"--> {place}"


FAULTS = {
    "missing-value": ["()", "k :=", "{ _r ? }", ")", "? 1", "{ _r; , }"],
    "empty-tuple-part": ["(1,)", "(,1)", "(1,,2)"],
    "unclosed": ["(1", "{ _r", "[n_eg n_eg", "{ a -> (a)"],
    "unexpected-token": ["a := b := 1", "(a := 1)", "3 := a", "1)", "(1]", "(1, 2)^2", "a -> 1"],
    "bad-pattern": ["(a) := 1", "(a, 1) := 1", "{ _ -> 1 }", "{ (a) -> 1 }"],
    "bad-lambda": ["{ 5 }", "{ }", "{ -> 1 }", "{ a, b -> 1 }", "{ a (a, b) -> 1 }", "{ a -> }"],
    "bad-train": ["[n_eg]", "[ ]", "[n_eg '+]", "[(1) n_eg]"],
    "adjacent-values": ["1 (2)", '"a" 1', "1 'n_eg", "1 (2, 3)"],
    "bad-name": ["a_b_c", "r_ev_2x", "k!_", "[]", "[]u:A", "r_ev_"],
    "bad-exponent": ["(n_eg)^2 1", '"a"^2', "2^ 3", "2^2^2"],
    "bad-mark": ["r_//", "r_/v", "{ f_-> 1 }"],
    "bad-namespace": ["u:", "u:1", "k: 2", "k::"],
    "bad-binding": ["u:x := 1", "[]A := 1", "{ h:x -> 1 }", "u:f__2 := 'n_eg"],
    "ambiguous-minus": ["2*-1", "{k->-1}", "{ ⍵−1 }"],
    "symbol-needs-left": ["(+) 2"],
    "hidden-namespace": ["QA:size"],
    "bad-number": ["1 +; 4k"],
}


@pytest.mark.parametrize(("source", "code"), [(it, c) for c in FAULTS for it in FAULTS[c]])
def test_the_code(xetal, source, code):
    assert xetal("-e", source).err.startswith(f"error[{code}]")


def test_a_lazy_argument_that_needs_itself(xetal):
    source = "g! := { @ -> 0 }; u:f_ := { ~x -> g! := { @ -> x }; x }; u:f_ 1 + (g!)_ @"
    assert xetal("-e", source).err.startswith("error[infinite-recursion]")


@pytest.mark.parametrize(
    ("comment", "warns"),
    [
        ("{}", True),
        ("{} # lint: allow shadows-builtin", False),
        ("# lint: allow shadows-builtin\n{}", False),
        ("# lint: allow shadows-builtin\n1\n{}", True),
        ("{}\n# lint-file: allow shadows-builtin", False),
        ("{} # lint: allow deprecated-private", True),
    ],
)
def test_a_warning_can_be_silenced(xetal, comment, warns):
    status, _, err = xetal("-e", comment.format("u:f_ := { r_ev -> r_ev 1 }"))
    assert (status, err.startswith("warning[shadows-builtin]")) == (0, warns)
