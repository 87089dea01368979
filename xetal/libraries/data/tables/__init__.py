"""The type Table, and the files that hold one.

There is one reader of separated text. `sources` makes text of a file, `separators` finds what cuts
its lines, `rows` cuts them, and `sheet` gathers the cells into columns. `layout` finds the header,
`edges` looks at the first and last rows, and `reading` puts these together. `numbers` says which
cells are numbers. `formats` has the files that pandas reads, and `frames` converts for Python.
"""
