"""The baseline of a graph whose history is unknown, from what an audit finds in it."""

from dataclasses import replace

from bridge.analysis.build_files import is_build_file
from bridge.analysis.plan import Plan
from bridge.core.entry import Entry
from bridge.storage.project_graph import ProjectGraph
from bridge.sync.audit.compare import Differences
from bridge.sync.baseline import Baseline


def _entries(plan: Plan, found: Differences, root: str) -> dict[str, Entry]:
    """A file that is wrong in the graph gets an entry without a hash, and one that is missing gets none."""
    folders = plan.folders
    suspect = tuple(f"{folder}/" for folder in (found.wrong & folders) | (folders - found.present))
    files, entries = {}, plan.entries
    for path, source in plan.sources.items():
        entry = entries[path]
        if source.graph_path not in found.wrong and not source.graph_path.startswith(suspect):
            files[path] = entry._replace(edges="") if source.graph_path in found.wrong_edges else entry
        elif source.graph_path in found.present:
            files[path] = Entry("", target=entry.target)
    parents = {path.rpartition("/")[0] for path in found.present}
    left_over = found.present - {source.graph_path for source in plan.sources.values()} - folders - parents
    return files | {path.removeprefix(f"{root}/"): Entry("") for path in left_over if path.startswith(f"{root}/")}


def adopt(blank: Baseline, plan: Plan, found: Differences, graph: ProjectGraph, doubt: str) -> Baseline:
    """`doubt` is what the baseline will say if the graph differs."""
    differs = bool(found.wrong or found.wrong_edges)
    tables_in_doubt = differs and (plan.table_mappings or graph.has_table_edges())
    return replace(
        blank,
        indexed_at=graph.indexed_at,
        doubt=doubt if differs else None,
        files=_entries(plan, found, graph.root),
        counts={path: c for path, c in graph.count_by_path(found.present, whole=True).items() if path in found.present},
        passes={} if tables_in_doubt or any(map(is_build_file, found.wrong)) else plan.passes(),
    )
