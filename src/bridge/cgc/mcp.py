"""cgc's MCP server, without its own database and its own loop over stdin."""

import asyncio
import io
import json
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from typing import cast

from bridge.cgc.loading import load, patch
from bridge.cgc.parsing import builder
from bridge.core.shapes import Row, texts_of


class McpServer:
    """cgc's own server, on a database manager of ours, given one request at a time."""

    def __init__(self, manager: object, cwd: Path) -> None:
        module = load("server")
        self._printed: list[str] = []
        patch(
            module,
            resolve_context=lambda **_: SimpleNamespace(database="", db_path="", is_local=True),
            get_database_manager=lambda **_: manager,
            print=self._print,
        )
        builder()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = module.MCPServer(self._loop, cwd)
        self._keep_folders_apart(self._server.code_finder)

    def _print(self, text: str, file: object = None, **_: object) -> None:
        if file is None:
            self._printed.append(text)

    @staticmethod
    def _keep_folders_apart(finder: SimpleNamespace) -> None:
        # cgc filters by bare prefix, so that "app" also finds "app2".
        normalize = finder._normalize_repo_path_filter

        def as_folder(path: str | None) -> str | None:
            found = cast("str | None", normalize(path))
            return f"{found}/" if found and Path(found).is_dir() else found

        finder._normalize_repo_path_filter = as_folder

    def parameters_of(self, tool: str) -> list[str]:
        return texts_of(self._server.tools.get(tool, {}).get("inputSchema", {}), "properties")

    def has_jobs(self) -> bool:
        return bool(self._server.job_manager.list_active_jobs())

    def answer(self, method: str, params: object) -> Row:
        sys.stdin = io.StringIO(json.dumps({"id": 0, "method": method, "params": params or {}}) + "\n")
        asyncio.run_coroutine_threadsafe(self._server._run_loop(self._loop), self._loop).result()
        response = json.loads(self._printed.pop())
        return {key: response[key] for key in ("result", "error") if key in response}
