"""The bridge: the part of pi-codegraphcontext that runs inside cgc's interpreter.

No cgc command updates a graph correctly: `cgc index` skips an indexed folder, `update` rebuilds everything, and
`watch` loses or doubles edges.

Each package imports only those after it: app, sync, analysis or storage, host, cgc, core.
docs/architecture.md says which change belongs where, and defines the terms.
"""
