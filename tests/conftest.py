import os
from pathlib import Path

import pytest

RUNTIME = Path(__file__).parents[1] / ".ci" / "runtime"


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """Tests leave the user's own cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOFTMAX_LAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def runtime(cache):
    """The folder with Pyodide's tarball and NumPy's wheel."""
    if not RUNTIME.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs .ci/runtime: see .ci/run")
    return RUNTIME
