"""Types and constants that every package uses. It imports nothing of the bridge, and nothing of cgc."""
