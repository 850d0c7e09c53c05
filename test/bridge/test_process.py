"""The bridge among other processes: it ends when it is stuck, and names who has a file open."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src"


def python(script, *arguments, **options):
    command = [sys.executable, "-u", "-c", script, *arguments]
    return subprocess.Popen(command, cwd=SOURCE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)


def test_a_bridge_that_reaches_no_safe_point_ends_once_its_stdin_has_closed():
    script = "from bridge.app.channel import Channel\nChannel().send({'idle': True})\nwhile True: pass"
    with python(script, env={**os.environ, "PI_CGC_TIMES": json.dumps({"stuck": 50})}) as bridge:
        try:
            assert "idle" in bridge.stdout.readline()
            assert bridge.poll() is None
            bridge.stdin.close()
            assert bridge.wait(timeout=120) == 1
        finally:
            bridge.kill()


@pytest.mark.parametrize("prelude", ["pass", "sys.modules['psutil'] = None"], ids=["psutil", "/proc"])
def test_the_holder_of_a_file_is_named_without_its_arguments(tmp_path, prelude):
    file = tmp_path / "database"
    ask = f"import json, sys; {prelude}; from bridge.host.processes import lock_holder; "
    ask += "print(json.dumps(lock_holder(sys.argv[1])))"
    with python("import sys; file = open(sys.argv[1], 'w'); print(); input()", file, "secret") as holder:
        holder.stdout.readline()
        found = json.loads(python(ask, file).communicate()[0])
        holder.stdin.write("\n")
    assert found == {"pid": holder.pid, "command": Path(sys.executable).name}
    assert json.loads(python(ask, file).communicate()[0]) is None
