"""Runs the module of the bridge that the first argument names, as `python -m` would.

PYTHONSAFEPATH, which keeps the workspace off the search path, keeps this package off it too.
"""

import os
import runpy
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    runpy.run_module(f"bridge.{sys.argv.pop(1)}", run_name="__main__", alter_sys=True)
