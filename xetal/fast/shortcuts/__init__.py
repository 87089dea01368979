"""Quicker twins of plain functions, for large arrays. Each gives the same, or None to decline."""

from collections.abc import Callable

from xetal import cores
from xetal.fast.shortcuts import (
    cells,
    folds,
    kernels,
    numbers,
    numerals,
    order,
    rotations,
    rows,
    scans,
)
from xetal.language.primitives import (
    arithmetic,
    core,
    foldings,
    mapping,
    mathematics,
    random,
    rearranging,
    text,
)
from xetal.language.primitives import cells as plain_cells
from xetal.language.primitives import folds as plain_folds
from xetal.language.primitives import order as plain_order
from xetal.language.primitives import rows as plain_rows
from xetal.language.text import numerals as plain_numerals
from xetal.language.values.arrays import Value

SHORTCUTS: dict[Callable[..., Value], Callable[..., Value]] = {
    arithmetic.remainders: numbers.remainders,
    core.fold_array: folds.fold,
    arithmetic.preferred: numbers.preferred,
    core.add_cells: kernels.add_items,
    core.cells_at: kernels.take,
    foldings.float_sum: kernels.sum_by_subtracting,
    random.faces: numbers.faces,
    plain_order.places_of: order.few_boxes,
    core.matmul: cores.matmul,
    core.grade: order.grade,
    core.int_product: numbers.int_product,
    core.scan_array: scans.scan,
    mapping.scalar_table: order.box_table,
    mathematics.erfcs: numbers.erfc,
    mathematics.erfs: numbers.erf,
    plain_cells.column_floats: cells.column_decimals,
    plain_cells.even_columns: cells.tidy_columns,
    plain_folds.reduce_on_several: folds.sum_on_axes,
    plain_folds.scalar_windows: folds.windows,
    plain_numerals.float_texts: numerals.short_decimals,
    plain_order.first_places: order.first_places,
    plain_rows.log_softmax: rows.log_softmax,
    plain_rows.softmax: rows.softmax,
    rearranging.rotations: rotations.as_windows,
    text.floats_in: numerals.decimals_in,
}
