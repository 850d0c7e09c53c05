"""This machine: where cgc keeps its database, which processes use it, and whose turn it is to write."""
