"""Data's files of separated text, and the Table.

rows -> sheet -> numbers     the one reader: lines into cells, cells into columns of numbers
separators                   which character separates the cells
matrices                     `r_eadCsv` and `r_eadCsvTexts`, for files that are one matrix
layout, reading, table       `r_eadTable`: where the table is in its file, and what it becomes
writing                      CSV that these readers give back unchanged
"""
