"""The two sides of the bridge agree on its protocol."""

import protocol as generator
import pytest

from bridge.core import protocol

COMMON = {"cwd": "/p", "cache": "/c", "waitMs": 5}


def test_the_typescript_types_are_those_of_the_python_definition():
    assert generator.OUTPUT.read_text(encoding="utf-8") == generator.render(), "Run: npm run protocol"


def test_a_request_is_decoded_into_its_own_type():
    request = protocol.decode("remove", {**COMMON, "target": "/old"})
    assert (type(request), request.target, request.wait_ms) == (protocol.Remove, "/old", 5)


@pytest.mark.parametrize("fields", [COMMON, {**COMMON, "target": "/old", "force": True}])
def test_a_missing_or_unknown_field_is_refused(fields):
    with pytest.raises(TypeError):
        protocol.decode("remove", fields)
