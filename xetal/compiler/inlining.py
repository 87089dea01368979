"""Optimisation: inside functions, common arithmetic is Python's own operators, not a call."""

from xetal.compiler.instances import scalar_of
from xetal.compiler.translation import Callee, Compiler
from xetal.compiler.writer import Operand
from xetal.primitives.record import BUILTINS, builtin_name
from xetal.primitives.scalar import EXACT_BELOW, Scalar, overflow
from xetal.runtime.host import host
from xetal.runtime.values import FLOAT, INT, MAX_INT, MIN_INT
from xetal.syntax.tree import Apply, Name

_FITS = f"\nif R > {MAX_INT} or R < {MIN_INT}: raise OVERFLOW(NAME)"

# On scalars A and B. F, the built-in, is called for whatever might be an error.
_ON_NUMBERS = {
    **{name: f"R = A {name} B" for name in ("<", ">", "<=", ">=", "!=")},
    "=": "R = A == B",
    "m_ax": "R = A if A >= B else B",
    "m_in": "R = A if A <= B else B",
}
_ON_FLOATS = _ON_NUMBERS | {"/": "R = A / B if B else F(A, B)"}
_ON_INTS = _ON_NUMBERS | {
    **{name: f"R = A {name} B{_FITS}" for name in "+-*"},
    "d_iv": "R = A // B if B > 0 else F(A, B)",
    "m_od": "R = A % B if B > 0 else F(A, B)",
}
_SHAPES_AGREE = "if type(A) is ndarray is type(B) and A.shape != B.shape: F(A, B)\n"

# On small matrices the tests of `i_nner` would cost as much as the product.
_MATRIX_PRODUCT = f"""R = A.dot(B) if (
    type(A) is ndarray is type(B) and A.ndim == 2 == B.ndim and A.shape[1] == len(B)
    and {EXACT_BELOW} <= A.size <= 16384 and 0 < B.size <= 16384
) else F(ALL)"""
_MATH = f"R = BULK(A) if type(A) is ndarray and A.size >= {EXACT_BELOW} else F(A)"


class Inlining(Compiler):
    def call_known(self, node: Apply, callee: Callee, arguments: list[Operand]) -> Operand:
        function, scalar = scalar_of(node), all(argument.scalar for argument in arguments)
        if self.in_function and self._is_matrix_product(node):
            holes = {"F": callee.code, "A": arguments[2], "B": arguments[3]}
            everything = [*callee.given, *(each.kept() for each in arguments)]
            return self.code.compute(node.span, _MATRIX_PRODUCT, False, ALL=everything, **holes)
        if not function:
            return super().call_known(node, callee, arguments)
        holes = dict(zip("AB", arguments, strict=False))
        template = self._template(function, node, holes) if self.in_function else None
        holes["F"] = self.code.constant(function.item) if scalar else callee.code
        holes |= {
            "BULK": self.code.constant(function.bulk),
            "OVERFLOW": self.code.constant(overflow),
            "NAME": self.code.constant(function.name),
        }
        plain = "R = F(A, B)" if len(arguments) == 2 else "R = F(A)"
        return self.code.compute(node.span, template or plain, scalar, **holes)

    def _is_matrix_product(self, node: Apply) -> bool:
        match node.function:
            case Apply(function=Apply(function=inner, arguments=[g]), arguments=[f]):
                names = [builtin_name(self.builtin(each)) for each in (f, g)]
                is_inner = isinstance(inner, Name) and inner.meaning is BUILTINS["i_nner"]
                is_quick = self.context.is_float(node.type) and not host().exact
                return is_inner and names == ["+", "*"] and is_quick
        return False

    def _template(self, function: Scalar, node: Apply, holes: dict[str, Operand]) -> str | None:
        name, dtype = function.name, self.context.dtype(node.arguments[0].type)
        unknown = [hole for hole, operand in holes.items() if not operand.scalar]
        if dtype is FLOAT and unknown and function.exact and not function.doubtful:
            return None if host().exact else _MATH
        if dtype is FLOAT and name in "+-*":  # NumPy's operators are right for arrays too
            may_differ = len({holes[hole].code for hole in unknown}) == 2
            return (_SHAPES_AGREE if may_differ else "") + f"R = A {name} B"
        if dtype is FLOAT and name == "/" and type(holes["B"].code) is float and holes["B"].code:
            return "R = A / B"
        on_scalars = (_ON_FLOATS if dtype is FLOAT else _ON_INTS if dtype is INT else {}).get(name)
        if not (on_scalars and unknown):
            return on_scalars
        has_array = " or ".join(f"type({hole}) is ndarray" for hole in unknown)
        return f"if {has_array}: R = F(A, B)\nelse:\n " + on_scalars.replace("\n", "\n ")
