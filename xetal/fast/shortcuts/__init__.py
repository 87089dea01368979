"""Quicker twins of plain functions, for large arrays. Each gives the same, or None to decline."""

from collections.abc import Callable

from xetal.fast.shortcuts import folds, numbers, numerals, order, rotations, rows, scans
from xetal.primitives import arithmetic, core, mapping, mathematics, rearranging, text
from xetal.primitives import folds as plain_folds
from xetal.primitives import order as plain_order
from xetal.primitives import rows as plain_rows
from xetal.runtime import numerals as plain_numerals
from xetal.runtime.values import Value

SHORTCUTS: dict[Callable[..., Value], Callable[..., Value]] = {
    arithmetic.remainders: numbers.remainders,
    core.fold_array: folds.fold,
    core.grade: order.grade,
    core.int_product: numbers.int_product,
    core.scan_array: scans.scan,
    mapping.scalar_table: order.box_table,
    mathematics.erfcs: numbers.erfc,
    mathematics.erfs: numbers.erf,
    plain_folds.reduce_on_several: folds.sum_on_axes,
    plain_folds.scalar_windows: folds.windows,
    plain_numerals.float_texts: numerals.short_decimals,
    plain_order.first_places: order.first_places,
    plain_rows.log_softmax: rows.log_softmax,
    plain_rows.softmax: rows.softmax,
    rearranging.rotations: rotations.as_windows,
    text.floats_in: numerals.decimals_in,
}
