"""The `softmax-lab` command: `streamlit run app.py` from anywhere, or a site with no server."""

import argparse
import runpy
import sys
from pathlib import Path

from softmax_lab.course.reading import CourseError, read_course, serve
from softmax_lab.site import PublishError

COMMANDS = {
    "": "Runs the app. Other flags are those of `streamlit run`. See also: publish, fetch.",
    "publish": "Writes a static site that trains in its visitors' browsers.",
    "fetch": "Fetches Python for the browser, so that the app can export pages that train.",
}


def main() -> None:
    words = sys.argv[1:]
    command = words.pop(0) if words and words[0] in COMMANDS else ""
    name = f"softmax-lab {command}".strip()
    parser = argparse.ArgumentParser(name, description=COMMANDS[command], allow_abbrev=False)
    parser.set_defaults(course=None)
    if command == "publish":
        parser.add_argument("folder", type=Path)
    if command != "fetch":
        parser.add_argument("--course", type=Path, help="a course file in place of ours")
    if command:
        parser.add_argument("--runtime", type=Path, help="a folder with the tarball and the wheel")
    ours, streamlits = (parser.parse_args(words), []) if command else parser.parse_known_args(words)
    try:
        if ours.course:
            serve(read_course(ours.course.read_bytes()))
        if command:
            return _publish(getattr(ours, "folder", None), ours.runtime)
    except CourseError as error:
        sys.exit(f"{ours.course}: {error}")
    except (PublishError, OSError) as error:
        sys.exit(str(error))

    package = Path(__file__).parent
    installed = package / "home" / "app.py"  # put there by the wheel, beside its config.toml
    script = installed if installed.exists() else package.parent / "app.py"
    sys.argv = ["streamlit", "run", str(script), *streamlits]
    runpy.run_module("streamlit", run_name="__main__")


def _publish(folder: Path | None, source: Path | None) -> None:
    from softmax_lab.site import publishing, runtime

    if folder:
        publishing.check_folder(folder)  # before a long download
    runtime.fetch(source)
    if folder:
        publishing.publish(folder)
    print(f"The site is in {folder}." if folder else f"The runtime is in {runtime.cache()}.")
