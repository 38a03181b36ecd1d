"""The `softmax-lab` command: `streamlit run app.py`, from anywhere."""

import argparse
import os
import runpy
import sys
from pathlib import Path

from softmax_lab.course.reading import SERVED, CourseError, served_course


def main() -> None:
    parser = argparse.ArgumentParser(
        "softmax-lab", epilog="All other flags are those of `streamlit run`.", allow_abbrev=False
    )
    parser.add_argument("--course", type=Path, help="a course file to serve in place of ours")
    ours, streamlits = parser.parse_known_args()
    if ours.course:
        os.environ[SERVED] = str(ours.course.resolve())
        try:
            served_course()
        except (CourseError, OSError) as error:
            sys.exit(f"{ours.course}: {error}")

    package = Path(__file__).parent
    installed = package / "home" / "app.py"  # put there by the wheel, beside its config.toml
    script = installed if installed.exists() else package.parent / "app.py"
    sys.argv = ["streamlit", "run", str(script), *streamlits]
    runpy.run_module("streamlit", run_name="__main__")
