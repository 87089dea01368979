"""`xetal lsp`: the analysis, offered to editors by the Language Server Protocol."""
