"""The IR: what it is, how the checked tree becomes it, and how it is run and printed."""
