"""Python for the browser: Pyodide and NumPy's wheel for it, fetched once into the user's cache."""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pooch

from softmax_lab.site import PublishError

PYODIDE, NUMPY = "314.0.8", "2.6.0"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
ADDRESS = f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE}/"
TARBALL = f"pyodide-{PYODIDE}.tgz"
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
CHECKSUMS = {  # SHA-256; Pyodide's are those of the files in its npm tarball
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
OTHER_WAYS = (
    f"With no network, give --runtime a folder with {TARBALL} and {WHEEL}. "
    "The app's Export → Web page saves a recording, which needs neither."
)


def cache() -> Path:
    place = pooch.create(pooch.os_cache("softmax-lab"), "", env="SOFTMAX_LAB_CACHE").abspath
    return place / f"pyodide-{PYODIDE}-numpy-{NUMPY}"


def is_cached() -> bool:
    """A file gets its name only once it has been checked."""
    return all((cache() / name).is_file() for name in CHECKSUMS)


def fetch(source: Path | None = None, address: str = ADDRESS) -> None:
    """From a folder with the tarball and the wheel, or else from the network."""
    cache().mkdir(parents=True, exist_ok=True)
    for name, checksum in CHECKSUMS.items():
        path = cache() / name
        if path.is_file() and pooch.file_hash(path) == checksum:
            continue
        try:
            if source:
                _keep(_from_folder(source, name), path)
            elif name == WHEEL:
                _keep(_from_pip(), path)
            else:
                pooch.retrieve(address + name, checksum, name, cache(), progressbar=True)
        except (OSError, EOFError, KeyError, ValueError, tarfile.TarError) as error:
            raise PublishError(f"Could not get {name}: {error}\n{OTHER_WAYS}") from None


def _keep(content: bytes, path: Path) -> None:
    if hashlib.sha256(content).hexdigest() != CHECKSUMS[path.name]:
        raise ValueError("its SHA256 hash is not that of the version which we need.")
    (part := path.with_name(f"{path.name}.part")).write_bytes(content)
    part.replace(path)


def _from_folder(source: Path, name: str) -> bytes:
    if name == WHEEL:
        return (source / WHEEL).read_bytes()
    with tarfile.open(source / TARBALL, "r:gz") as tarball:
        file = tarball.extractfile(f"package/{name}")
        return file.read() if file else b""


def _from_pip() -> bytes:
    """pip obeys the user's mirror, and shows its own progress."""
    with tempfile.TemporaryDirectory() as folder:
        target = "--platform", PLATFORM, "--python-version", PYTHON, "--only-binary", ":all:"
        pip = sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder
        if subprocess.call([*pip, *target, f"numpy=={NUMPY}"]):
            raise OSError("pip failed, for the reason that it gave above.")
        return Path(folder, WHEEL).read_bytes()
