"""What a running program has around it: settings, state, files, and room to recurse."""
