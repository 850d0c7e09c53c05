"""The steps of cgc's pipeline that come after the files, by name."""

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
