"""python -m benchmarks [core|tables|page|site|notebook|classroom|uploads|diagnosis]…"""

import importlib
import sys

PARTS = ("core", "tables", "page", "site", "notebook", "classroom", "uploads", "diagnosis")

chosen, sys.argv[1:] = sys.argv[1:] or PARTS, []
if not set(chosen) <= set(PARTS):
    sys.exit(f"Usage: {__doc__}")
for part in chosen:
    importlib.import_module(f"benchmarks.{part}").main()
