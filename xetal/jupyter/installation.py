"""`xetal kernel install`: tells Jupyter how to start the kernel."""

import json
import sys
from pathlib import Path

from xetal.language.runtime.extras import require_extra
from xetal.language.runtime.files import write_text


def install_kernel() -> Path:
    """Install it for this user, to run on this Python, and give its folder."""
    require_extra("jupyter", "the kernel")
    from jupyter_core.paths import jupyter_data_dir

    # With -P, a file beside the notebook cannot stand in for a module that the kernel imports.
    command = [sys.executable, "-P", "-m", "xetal.jupyter.kernel", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "X_eTaL", "language": "xetal"}
    folder = Path(jupyter_data_dir(), "kernels", "xetal")
    write_text(folder / "kernel.json", json.dumps(spec, indent=2) + "\n")
    return folder
