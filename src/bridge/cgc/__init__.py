"""The only package that touches cgc's internals. docs/architecture.md lists what it assumes."""
