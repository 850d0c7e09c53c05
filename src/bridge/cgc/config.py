"""cgc's configuration, read without any of the writes that cgc makes on the way."""

import functools
import importlib
import io
from pathlib import Path
from types import ModuleType
from typing import cast

from bridge.cgc.loading import load, patch
from bridge.core.failures import Failure
from bridge.core.shapes import Row


@functools.cache
def _config() -> ModuleType:
    config = load("cli.config_manager")
    patch(config, save_context_config=lambda _: None, _migrate_legacy_config_yaml=lambda: None)
    if not config.CONTEXT_CONFIG_FILE.exists() and config._LEGACY_CONTEXT_CONFIG_FILE.exists():
        patch(config, CONTEXT_CONFIG_FILE=config._LEGACY_CONTEXT_CONFIG_FILE)
    return config


def config_folder() -> Path:
    return cast("Path", _config().CONFIG_DIR)


def default_settings() -> dict[str, str]:
    return dict(_config().DEFAULT_CONFIG)


def read_dotenv(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    text = io.StringIO(path.read_text(encoding="utf-8", errors="replace"))
    values = importlib.import_module("dotenv").dotenv_values(stream=text)
    return {key: value for key, value in values.items() if value is not None}


def read_yaml(path: Path) -> Row:
    if not path.is_file():
        return {}
    yaml = importlib.import_module("yaml")
    try:
        data = yaml.safe_load(path.read_text(encoding="utf-8")) or {}
    except (yaml.YAMLError, UnicodeError) as error:
        # The error's own text quotes the file, which in per-repo mode can be a link to any file of the user's.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise Failure("misconfigured", f"{path} is not valid YAML{where}") from error
    return data if isinstance(data, dict) else {}


def use_settings(settings: dict[str, str]) -> None:
    """Left alone, cgc reads its files, the project's too, again for every statement and log line."""
    patch(_config(), load_config=lambda: settings)


def context_mode() -> str:
    read_yaml(_config().CONTEXT_CONFIG_FILE)
    return str(_config().load_context_config().mode)


def shared_context(name: str | None) -> tuple[str, str, str, str]:
    """Name, backend, database and ignore file. Not for per-repo mode, where cgc's resolver writes."""
    try:
        found = _config().resolve_context(name)
    except ValueError as error:
        raise Failure("misconfigured", str(error)) from error
    return found.context_name, found.database, found.db_path, found.cgcignore_path


def first_run_patterns() -> list[str]:
    """What cgc's first run would put into the global ignore file."""
    config = _config()
    return [] if config._FIRST_RUN_MARKER.exists() else config.DEFAULT_CGCIGNORE_PATTERNS.splitlines()
