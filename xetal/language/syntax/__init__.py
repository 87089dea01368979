"""From text to a tree: spelling, scanner, grammar and the tree's nodes."""
