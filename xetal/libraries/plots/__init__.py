"""How Plot draws: `text` with characters, and `pictures` with matplotlib on a `canvas`."""
