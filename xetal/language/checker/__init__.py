"""What is settled before a program runs: what each name means, and the type of everything."""
