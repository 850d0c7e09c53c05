"""Write every node and edge of cgc's database as JSON:  dump.py OUT BACKEND [--index-first]

Runs in cgc's interpreter, in the project's folder. It reads with full scans and runs no schema statement,
so a broken index can neither hide anything from it nor be mended by it.
"""

import json
import os
import sys
from pathlib import Path

from codegraphcontext.cli.config_manager import resolve_context
from codegraphcontext.core import get_database_manager


def keep_last_imported_name():
    """`import { a, b }` is one edge. Which name FalkorDB leaves on it depends on what else is in the database."""
    from codegraphcontext.core import database_falkordb

    run = database_falkordb.FalkorDBSessionWrapper.run

    def with_last_rows(self, query, **parameters):
        if "IMPORTS {line_number: row.line_number}]" in query:
            parameters["batch"] = list({(r["module_name"], r["line_number"]): r for r in parameters["batch"]}.values())
        return run(self, query, **parameters)

    database_falkordb.FalkorDBSessionWrapper.run = with_last_rows


def index_plainly():
    from codegraphcontext.cli.main import app
    from codegraphcontext.core import cgcignore
    from codegraphcontext.tools.indexing.discovery import DEFAULT_IGNORE_PATTERNS

    # cgc writes a default .cgcignore where it finds none. It gets the same file from HOME, because a session
    # that watches the project must not see one come and go.
    default = Path.home() / "default-cgcignore"
    cgcignore.ensure_default_cgcignore(default, DEFAULT_IGNORE_PATTERNS)
    find = cgcignore.find_cgcignore
    cgcignore.find_cgcignore = lambda *args, **options: find(*args, **options) or default
    if app(["index", ".", "--no-progress"], standalone_mode=False):
        sys.exit("cgc index failed")


def read_embedded(session):
    def key(identifier):
        return json.dumps(identifier, sort_keys=True)

    def properties(entity):
        return {name: value for name, value in dict(entity).items() if not name.startswith("_")}

    nodes = session.run("MATCH (n) RETURN id(n) AS i, label(n) AS l, n AS p")
    nodes = [{"id": key(row["i"]), "label": row["l"], "properties": properties(row["p"])} for row in nodes]
    edges = session.run("MATCH (a)-[r]->(b) RETURN id(a) AS a, id(b) AS b, label(r) AS t, r AS p")
    edges = [{"from": key(e["a"]), "to": key(e["b"]), "type": e["t"], "properties": properties(e["p"])} for e in edges]
    return {"nodes": nodes, "edges": edges}


def read_served(session):
    nodes = session.run("MATCH (n) RETURN id(n) AS i, labels(n) AS l, properties(n) AS p")
    nodes = [{"id": row["i"], "label": ":".join(sorted(row["l"])), "properties": dict(row["p"])} for row in nodes]
    # Naming the edge in the result keeps FalkorDB from folding parallel edges into one.
    edges = session.run("MATCH (a)-[r]->(b) RETURN id(a) AS a, id(b) AS b, id(r), type(r) AS t, properties(r) AS p")
    edges = [{"from": e["a"], "to": e["b"], "type": e["t"], "properties": dict(e["p"])} for e in edges]
    return {"nodes": nodes, "edges": edges}


def read(backend):
    os.environ["CGC_RUNTIME_DB_TYPE"] = backend
    path = os.environ.get("CGC_RUNTIME_DB_PATH") or resolve_context(os.environ.get("CGC_CONTEXT")).db_path
    # A FalkorDB that has not been saved yet has only its settings file.
    if backend not in ("neo4j", "falkordb-remote") and not (Path(path).exists() or Path(f"{path}.settings").exists()):
        sys.exit(f"There is no database at {path}")
    database = get_database_manager(db_path=path)
    try:
        if database.get_backend_type() != backend:
            sys.exit(f"cgc opened {database.get_backend_type()} in place of {backend}")
        with database.get_driver().session() as session:
            return (read_embedded if backend in ("kuzudb", "ladybugdb") else read_served)(session)
    finally:
        database.close_driver()


if __name__ == "__main__":
    if "--index-first" in sys.argv:
        keep_last_imported_name()
        index_plainly()
    Path(sys.argv[1]).write_text(json.dumps(read(sys.argv[2]), default=str))
