"""Running a function on stand-ins: each tracer here gives the core operations another meaning."""
