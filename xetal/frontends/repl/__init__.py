"""The REPL: a front end that feeds the interpreter one input at a time."""

PROMPT, CONTINUATION = "xetal> ", "   ... "
