"""What a running program is made of: values, functions, printing, and errors with their places."""
