"""Opens each kind of database, and reads, writes and deletes one project's part of it. It never parses."""
