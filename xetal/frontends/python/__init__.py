"""The Python interface: sessions, and values on their way in and out."""
