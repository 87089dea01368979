"""`xetal kernel install`: tells Jupyter how to start the kernel."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from xetal.runtime.errors import XetalError
from xetal.runtime.files import write_text


def install_kernel() -> Path:
    """Install it for this user, to run on this Python, and give its folder."""
    if not find_spec("ipykernel"):
        hint = 'install xetal with its `jupyter` extra: in its folder, pip install ".[jupyter]"'
        raise XetalError("missing-extra", "the kernel needs ipykernel", hint=hint)
    from jupyter_core.paths import jupyter_data_dir

    # With -P, a file beside the notebook cannot stand in for a module that the kernel imports.
    command = [sys.executable, "-P", "-m", "xetal.jupyter.kernel", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "X_eTaL", "language": "xetal"}
    folder = Path(jupyter_data_dir(), "kernels", "xetal")
    write_text(folder / "kernel.json", json.dumps(spec, indent=2) + "\n")
    return folder
