"""The ways in which people use the language. They hold no language logic."""
