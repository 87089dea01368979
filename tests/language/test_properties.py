"""What holds for every text and every program. The cases are seeded."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import programs
from running import new_interpreter, outcome

from xetal.frontends.engines import new_engine
from xetal.language.checker.notation import show_type
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.host import Host
from xetal.language.syntax.drawing import decorate
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.spelling import to_ascii
from xetal.language.values.arrays import Box, items_of
from xetal.libraries import BUNDLE

PIECES = r"""
1 -2 0.5 1e3 x y! u:f_ h:x sq:g_ r_ev r_/_2 o_- c_at e_ach n_eg^2 []A []U_CS i_f< f_ormat< u_se<
_l _r _r_ _u _ + - * / ^ ^2 ^-1.5 = != <= & | |> := -> ? ' ~ ; , @ ( ) )_ [ ] { } "a" "1;2" "{x}"
"x:" r"\" c"1+x" c#"r_ev"# # ## ### " \ . : ! $
""".split()  # fmt: skip
DECORATIONS = [*"⍺⍵▁⎕←→◆−×ᵘ⁼²⁻·₂⍝│━é\u0332\0\r\t", "r̲ev", "(̲", ")̲"]


def soup(pieces):
    separated = st.tuples(st.sampled_from(pieces), st.sampled_from([" ", " ", " ", "", "\n"]))
    return st.lists(separated.map("".join), max_size=12).map("".join)


@settings(max_examples=1000)
@given(soup(PIECES) | soup(PIECES + DECORATIONS) | st.text(), st.booleans())
def test_any_text_gives_a_result_or_an_error_with_its_place(text, untyped):
    try:
        new_interpreter(untyped=untyped).run(Source("-e", text))
    except XetalError as error:
        assert str(error).startswith(f"error[{error.code}]: ")
        assert 1 <= error.line <= text.count("\n") + 1


@settings(max_examples=500)
@given(soup(PIECES) | programs().map(lambda program: program[0]))
def test_the_two_spellings_undo_each_other(text):
    try:
        scan(Source("-e", text))
    except XetalError:
        return
    drawn = decorate(text)
    assert to_ascii(Source("-e", drawn)).text == text
    assert decorate(to_ascii(Source("-e", drawn)).text) == drawn


@given(programs())
def test_both_spellings_print_the_same_with_or_without_optimisations(program):
    assert outcome(decorate(program[0])) == outcome(program[0], plain=True)


def has_type(value, type_):
    if type_ == "(Int, Float)":
        return has_type(value[0], "Int") and has_type(value[1], "Float")
    if type_ == "Box Int":
        return all(type(it) is Box and has_type(it.content, "Int") for it in items_of(value))
    form = {"Int": int, "Float": float, "Char": np.uint32}[type_]
    return all(isinstance(item, form) for item in items_of(value))


@settings(max_examples=300)
@given(programs())
def test_a_value_has_its_inferred_type(program):
    source, type_ = program
    interpreter, values = Interpreter(Host(BUNDLE), new_engine()), []
    try:
        unit = interpreter.run(Source("-e", source), report=values.append)
    except XetalError as error:
        assert error.code in ("shape-mismatch", "empty", "not-a-scalar", "rank", "integer-overflow")
    else:
        assert show_type(unit.statements[-1].type) == type_
        assert has_type(values[-1], type_)
