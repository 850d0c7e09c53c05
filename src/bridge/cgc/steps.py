"""The steps of cgc's pipeline that come after the files, by name."""

from bridge.core.shapes import ResolvedEdge

# Writer, resolvers, whether they take the definitions, and the keys of the source and target paths.
_PARENT = ("path", "resolved_parent_file_path")
SIMPLE_EDGES = {
    "implements": (("go_implements", "haskell_implements", "elixir_implements"), False, _PARENT),
    "embeds": (("embeds",), False, _PARENT),
    "companion_of": (("companion_of",), False, ("companion_path", "owner_path")),
    "partial_of": (("partial_of",), False, _PARENT),
    "part_of": (("part_of",), False, ("child_path", "parent_path")),
    "metaclass": (("metaclass",), True, _PARENT),
    "decorated_by": (("decorated_by",), True, ("decorated_path", "decorator_path")),
    "binds": (("binds",), True, ("source_path", "target_path")),
    "previews": (("previews",), True, ("preview_path", "composable_path")),
}
CALL_KINDS = [f"calls{group}" for group in range(10)]
# These end at a symbol of their target file, and so are deleted with it. The last kind of call ends at the File.
TO_SYMBOL_KINDS = {*CALL_KINDS[:-1], "decorated_by", "metaclass"}
EDGE_KINDS = ["inherits", "csharp", *SIMPLE_EDGES, *CALL_KINDS, "injects", "endpoints"]

PIPELINE_STEPS = {
    *(f"write_{kind}_links" for kind in SIMPLE_EDGES),
    *(f"build_{name}_links" for names, _, _ in SIMPLE_EDGES.values() for name in names),
    *("build_inheritance_and_csharp_files", "write_inheritance_links"),
    *("build_function_call_groups", "write_function_call_groups", "write_cpp_class_function_links"),
    *("write_spring_inject_links", "write_spring_endpoint_properties", "write_spring_data_repo_links"),
    *("write_maven_build_graph", "write_gradle_build_graph", "write_mybatis_links"),
    *("write_orm_mappings", "write_query_links", "build_index_summary"),
}

# The labels at the two ends of each kind of call.
_CALL_ENDS = dict(
    zip(
        CALL_KINDS,
        [
            *(
                (caller, called)
                for caller in ("Function", "File")
                for called in ("Function", "Class", "Interface", "Object")
            ),
            ("Function", "Parameter"),
        ],
        strict=False,
    )
)


def ends_of(edge: ResolvedEdge) -> list[tuple[str, str, str]]:
    """Label, path and name of all the nodes that cgc's writer may join for this edge. Empty for the rarer kinds."""
    row, source, target = edge.row, edge.source, edge.target or ""
    if labels := _CALL_ENDS.get(edge.kind):
        caller = source.rpartition("/")[2] if labels[0] == "File" else row["caller_name"]
        return [(labels[0], source, str(caller)), (labels[1], target, str(row["called_name"]))]
    if edge.kind == "decorated_by":
        decorated = [(label, source, str(row["decorated_name"])) for label in ("Function", "Class")]
        return [*decorated, ("Function", target, str(row["decorator_name"]))]
    if edge.kind == "inherits" and "child_label" in row:
        child = (str(row["child_label"]), source, str(row["child_name"]))
        if target == "__external__":
            return [child]
        if row.get("parent_label", "Module") != "Module":
            return [child, (str(row["parent_label"]), target, str(row["parent_name"]))]
    return []
