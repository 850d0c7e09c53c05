"""Starts the bridge. PYTHONSAFEPATH, which keeps the workspace off the search path, keeps this folder off it too."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from server import main

    main()
