"""The built-in functions: one file for each family, one record for each function."""

from xetal.language.primitives import (  # noqa: F401 - importing a family defines its records
    arithmetic,
    boxes,
    combinators,
    folds,
    logic,
    mapping,
    mathematics,
    order,
    products,
    radix,
    random,
    rearranging,
    structure,
    text,
)
