"""Data files: tables with named columns, CSV, arrays and images. And the program's arguments.

A file to read is looked for as `[]N_GET` looks for it. A writer gives the number of items written.
"""

from xetal.libraries.data.exports import EXPORTS

# Importing a topic defines its records, and the manual lists them in this order.
# isort: off
from xetal.libraries.data import (  # noqa: F401
    table_files,
    table_columns,
    table_changes,
    array_files,
    archive_files,
    image_files,
    arguments,
)

__all__ = ["EXPORTS"]
