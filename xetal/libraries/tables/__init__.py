"""Data's files of separated text, and the type Table.

There is one reader: `separators` finds what cuts the lines, `rows` cuts them, `sheet` gathers the
cells into columns, and `numbers` converts those. `splitting` and `decimals` only make it quicker.
On top of it, `matrices` reads a file that is one matrix, and `layout` and `reading` make a `table`
of any other. `writing` makes files that read back the same, and `dicts` converts for Python.
"""
