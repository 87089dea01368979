"""The libraries written in X_eTaL. Where `Name.xtl` needs Python, it imports `./name.py`."""
