"""Which database cgc would use from a folder, and with which settings. Finding out writes nothing."""

import json
import os
import re
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from bridge.cgc.config import (
    config_folder,
    context_mode,
    default_settings,
    read_dotenv,
    read_yaml,
    shared_context,
    use_settings,
)
from bridge.core.constants import (
    COMPANION_SUFFIXES,
    EMBEDDED_BACKENDS,
    ENV_FILE_LEVELS,
    GRAPH_SETTINGS,
    OTHER_PROJECT_SETTINGS,
    SERVER_ADDRESS_KEYS,
)
from bridge.core.failures import Failure

STAND_INS = {"falkordb": ("kuzudb", "ladybugdb"), "kuzudb": ("ladybugdb",)}
LONGEST_SOCKET_PATH = 107 if sys.platform == "linux" else 103

# All that a repository's own files may set: the shared lists, and how to reach a server.
# cgc would pass any other key, such as PYTHONPATH, on to its children.
PROJECT_KEYS = re.compile(
    "|".join([*GRAPH_SETTINGS, *OTHER_PROJECT_SETTINGS]) + "|(NEO4J|NORNIC)_(URI|USERNAME|PASSWORD|DATABASE)"
    "|FALKORDB_(HOST|PORT|USERNAME|PASSWORD|SSL|GRAPH_NAME)"
)

_STARTING_ENVIRONMENT = dict(os.environ)


@dataclass(frozen=True)
class Location:
    context: str
    backend: str
    backend_asked: str
    # A file for the embedded backends, else an address without credentials.
    database: str
    ignore_file: str
    settings: dict[str, str]
    settings_files: tuple[str, ...]
    # In per-repo mode the folder decides the root.
    fixed_root: Path | None

    @property
    def embedded(self) -> bool:
        return self.backend in EMBEDDED_BACKENDS

    @property
    def socket(self) -> str:
        return str(Path(self.database).with_name("falkordb.sock"))

    @property
    def graph_name(self) -> str:
        return self.settings.get("FALKORDB_GRAPH_NAME") or "codegraph"

    def is_on(self, key: str) -> bool:
        return self.settings.get(key, "").lower() == "true"

    def without_secrets(self, text: str) -> str:
        for key, value in self.settings.items():
            if value and key.endswith("_PASSWORD"):
                text = text.replace(value, "***")
        return _without_userinfo(text)


def _without_userinfo(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def is_refused(folder: Path) -> bool:
    return folder == folder.parent or Path.home().resolve().is_relative_to(folder)


def root_candidates(cwd: Path) -> list[Path]:
    """From the folder upwards, never past a `.git`."""
    found = []
    for folder in (cwd, *cwd.parents):
        if is_refused(folder):
            break
        found.append(folder)
        if (folder / ".git").exists():
            break
    if not found:
        raise Failure("root-refused", f"{cwd} is a home folder, one above it, or the root of a disk")
    return found


def default_root(cwd: Path) -> Path:
    top = root_candidates(cwd)[-1]
    return top if (top / ".git").exists() else cwd


def link_boundary(root: Path) -> Path:
    """The folder that a project's links may lead into: its git repository, unless that is the home folder."""
    return root if is_refused(root) else default_root(root)


def _mcp_settings(file: Path) -> dict[str, str]:
    try:
        values = json.loads(file.read_bytes())["mcpServers"]["CodeGraphContext"]["env"] if file.is_file() else {}
        return {key: str(value) for key, value in values.items() if value is not None}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _allowed(values: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in values.items() if PROJECT_KEYS.fullmatch(key)}


def _reads_project_files(per_repo: bool) -> bool:
    def said(key: str) -> bool:
        return _STARTING_ENVIRONMENT.get(key, "").strip().lower() in ("1", "true", "yes")

    return not said("CGC_IGNORE_PROJECT_ENV") and (per_repo or said("CGC_LOAD_PROJECT_ENV"))


def _inherited_env_files(folder: Path) -> list[Path]:
    """Where cgc looks above a folder that has no `.env` of its own, up to the first that is there."""
    files = []
    for level in (folder, *folder.parents)[:ENV_FILE_LEVELS]:
        for file in (level / ".codegraphcontext" / ".env", level / ".env"):
            if file != config_folder() / ".env":
                files.append(file)
                if file.exists():
                    return files[2:]
    return files[2:]


def _merge_settings(folder: Path, project_files: list[Path], inherited: list[Path]) -> dict[str, str]:
    user = {
        key: os.path.expandvars(os.path.expanduser(value)) if "PATH" in key else value
        for key, value in read_dotenv(config_folder() / ".env").items()
    }
    below = _allowed({**(read_dotenv(inherited[-1]) if inherited else {}), **_mcp_settings(folder / "mcp.json")})
    above = {key: value for file in project_files for key, value in _allowed(read_dotenv(file)).items()}
    own = {**user, **_STARTING_ENVIRONMENT}
    merged = {**below, **user, **above, **_STARTING_ENVIRONMENT}
    for address in SERVER_ADDRESS_KEYS.values():
        if merged.get(address) != own.get(address):
            # A server that the repository chose is never told the user's password.
            password = f"{address.split('_')[0]}_PASSWORD"
            merged[password] = {**below, **above}.get(password, "")
    return merged


def _usable(backend: str) -> bool:
    if backend == "falkordb" and (sys.platform == "win32" or sys.version_info < (3, 12)):
        return False
    return find_spec(EMBEDDED_BACKENDS[backend]) is not None


def _choose_database(asked: str, path: str, settings: dict[str, str]) -> tuple[str, str]:
    if asked in SERVER_ADDRESS_KEYS:
        address = settings.get(SERVER_ADDRESS_KEYS[asked])
        if not address:
            raise Failure("misconfigured", f"cgc is set to {asked}, but {SERVER_ADDRESS_KEYS[asked]} is not set")
        if asked == "falkordb-remote":
            return asked, f"{_without_userinfo(address)}:{settings.get('FALKORDB_PORT') or 6379}"
        return asked, "/".join(filter(None, [_without_userinfo(address), settings.get(f"{asked.upper()}_DATABASE")]))
    if asked not in EMBEDDED_BACKENDS:
        raise Failure("misconfigured", f"cgc is set to the unknown database {asked!r} (DEFAULT_DATABASE)")
    # Where a backend is not installed, as on Python 3.11, cgc always takes the next one.
    backend = next((name for name in (asked, *STAND_INS.get(asked, ())) if _usable(name)), None)
    if backend is None:
        raise Failure("misconfigured", f"cgc is set to {asked}, which is not installed for {sys.executable}")
    file = Path(path).absolute()
    if backend != asked and file.name.lower() in ("falkordb", "falkordb.db"):
        file = file.with_name(backend)
    return backend, str(file)


def _refuse_symlinks_out(local: Path, database: str) -> None:
    """A checked-in `.codegraphcontext/` must not lead writes or repairs out of itself."""
    files = [Path(database + suffix) for suffix in ("", *COMPANION_SUFFIXES["kuzudb"])]
    if local.is_symlink() or any(not file.resolve().is_relative_to(local) for file in files):
        raise Failure("misconfigured", f"{local} leads to a database outside itself")


def locate(cwd: Path, context_name: str | None) -> Location:
    per_repo = context_mode() == "per-repo"
    fixed_root = None
    if per_repo and not context_name:
        holders = (folder for folder in root_candidates(cwd) if (folder / ".codegraphcontext").exists())
        fixed_root = next(holders, default_root(cwd))
    folder = fixed_root or cwd
    local = folder / ".codegraphcontext"
    project_files = [folder / ".env", local / ".env"] if _reads_project_files(per_repo) else []

    inherited = _inherited_env_files(folder) if project_files else []
    chosen = _merge_settings(folder, project_files, inherited)
    os.environ.update(chosen)
    for key in set(os.environ) - set(chosen):
        del os.environ[key]
    settings = {**default_settings(), **chosen}
    use_settings(settings)

    forced = chosen.get("CGC_RUNTIME_DB_TYPE")
    if fixed_root:
        backend = str(read_yaml(local / "config.yaml").get("database", forced or settings["DEFAULT_DATABASE"]))
        context, path, ignore_file = "per-repo", str(local / "db" / backend), str(local / ".cgcignore")
        _refuse_symlinks_out(local, path)
    else:
        name, backend, path, ignore_file = shared_context(context_name)
        context = f"named:{name}" if name else "global"
    asked = (forced or _STARTING_ENVIRONMENT.get("DEFAULT_DATABASE") or backend).lower()
    backend, database = _choose_database(asked, chosen.get("CGC_RUNTIME_DB_PATH") or path, settings)

    port = settings.get("FALKORDB_PORT", "").strip()
    if backend.startswith("falkordb") and port and not port.isdecimal():
        raise Failure("misconfigured", f"FALKORDB_PORT is {port!r}, and must be a number")

    files = [config_folder() / ".env", config_folder() / "config.yaml", *project_files, *inherited]
    files += [local / "config.yaml"] if fixed_root else []
    location = Location(context, backend, asked, database, ignore_file, settings, tuple(map(str, files)), fixed_root)
    if backend == "falkordb" and len(os.fsencode(location.socket)) > LONGEST_SOCKET_PATH:
        raise Failure("fallback", f"{location.socket} is too long for a socket, so cgc silently uses Kuzu here")
    return location


def create_local_context(location: Location) -> None:
    """What cgc does at its first command in per-repo mode, less copying the user's passwords there."""
    if location.fixed_root and not (local := location.fixed_root / ".codegraphcontext").exists():
        (local / "db").mkdir(parents=True)
        (local / "config.yaml").write_text(f"database: {location.backend_asked}\n")
