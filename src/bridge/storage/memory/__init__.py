"""A graph in memory, and enough Cypher to run cgc's writer on it."""
