"""The times that the bridge keeps by itself. BRIDGE_TIMES in machines/limits.ts sets and explains them."""

import json
import os
from typing import Literal

_MILLISECONDS: dict[str, int] = json.loads(os.environ.get("PI_CGC_TIMES", "{}"))


def seconds(name: Literal["release", "exit", "turn", "load", "stuck"]) -> float:
    return _MILLISECONDS[name] / 1000
