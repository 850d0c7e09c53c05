"""Put on PYTHONPATH for one `cgc --version`, to learn which interpreter a shim or wrapper ends up in."""

import json
import os
import sys
from importlib.util import find_spec

# What `cgc --database X` and `cgc --path P` in a wrapper come down to.
OPTIONS = {
    "--database": "CGC_RUNTIME_DB_TYPE",
    "--db": "CGC_RUNTIME_DB_TYPE",
    "-db": "CGC_RUNTIME_DB_TYPE",
    "--path": "CGC_RUNTIME_DB_PATH",
    "--db-path": "CGC_RUNTIME_DB_PATH",
}

# A wrapper may itself be Python; that one has to run on.
if find_spec("codegraphcontext"):
    arguments = [part for argument in sys.argv for part in argument.split("=", 1)]
    options = {OPTIONS[name]: arguments[at + 1] for at, name in enumerate(arguments[:-1]) if name in OPTIONS}
    found = {"command": sys.executable, "env": {**os.environ, **options}}
    print(f"\npi-cgc-interpreter:{json.dumps(found)}", flush=True)
    os._exit(0)
