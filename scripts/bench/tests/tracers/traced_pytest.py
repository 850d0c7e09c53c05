"""Runs pytest, and logs where each function below the current folder begins when it first runs."""

import os
import sys
from pathlib import Path
from types import CodeType

import pytest

ROOT = f"{Path.cwd()}{os.sep}"
LOG = os.open(os.environ["TRACE_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def started(code: CodeType, _offset: int) -> object:
    # A module, or a lambda among the defaults of a function, may begin on that function's line.
    if code.co_filename.startswith(ROOT) and not code.co_name.startswith("<"):
        os.write(LOG, f"{code.co_filename.removeprefix(ROOT)}:{code.co_firstlineno}\n".encode())
    return sys.monitoring.DISABLE


sys.monitoring.use_tool_id(sys.monitoring.PROFILER_ID, "trace")
sys.monitoring.register_callback(sys.monitoring.PROFILER_ID, sys.monitoring.events.PY_START, started)
sys.monitoring.set_events(sys.monitoring.PROFILER_ID, sys.monitoring.events.PY_START)
sys.exit(pytest.main(sys.argv[1:]))
