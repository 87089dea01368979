"""What the front ends share: help, completion, the `)` commands, and results cut to fit."""
