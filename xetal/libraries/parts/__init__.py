"""Private parts of the libraries written in X_eTaL, which import them by path."""
