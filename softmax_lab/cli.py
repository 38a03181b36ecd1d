"""The `softmax-lab` command: `streamlit run app.py`, from anywhere."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    package = Path(__file__).parent
    installed = package / "home" / "app.py"  # put there by the wheel, beside its config.toml
    script = installed if installed.exists() else package.parent / "app.py"
    sys.argv = ["streamlit", "run", str(script), *sys.argv[1:]]
    runpy.run_module("streamlit", run_name="__main__")
