"""The program's arguments, and its output a piece at a time."""

from xetal.language.primitives.arguments import limit_rank
from xetal.language.runtime.host import host
from xetal.language.values.arrays import Array, Value, as_array, to_text
from xetal.libraries.data.exports import boxed, export


@export("a_rguments", "Unit -> Box Char")
def arguments(unit: None) -> Array:
    """The words that follow `--` on the command line.

    >> t_ally d:a_rguments @
    0
    """
    return boxed(list(host().settings.arguments))


@export("w_rite!", "Char -> Int", rank=0)
def write(text: Value) -> int:
    """Print a text at once, with no line end, as when a model writes its answer.

    >> _ := d:w_rite! "one "; "line"
    one line
    """
    limit_rank("w_rite!", "text", text)
    host().console.print(to_text(text), end="")
    return int(as_array(text).size)
