"""Gives the bridge's unit tests a scratch HOME, before anything imports cgc, and makes Hypothesis repeatable."""

import atexit
import json
import os
import shutil
import tempfile

from hypothesis import settings

_home = tempfile.mkdtemp(prefix="cgc-unit-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ.update(HOME=_home, USERPROFILE=_home, XDG_CACHE_HOME=_home)
# With a turn of no length, a run passes the database on as soon as anybody waits.
os.environ["PI_CGC_TIMES"] = json.dumps({"release": 1000, "exit": 60_000, "turn": 0, "load": 600_000, "stuck": 20_000})

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
