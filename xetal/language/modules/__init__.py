"""Everything between a file's tokens and its tree: finding libraries and expanding macros."""
