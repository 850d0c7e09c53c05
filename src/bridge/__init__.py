"""The bridge: the part of pi-codegraphcontext that runs inside cgc's interpreter.

Each package imports only those after it: app, sync, analysis or storage, host, cgc, core.
docs/architecture.md says which change belongs where, and defines the terms.
"""
