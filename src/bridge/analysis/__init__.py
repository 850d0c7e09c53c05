"""Turns files into a plan of what the graph should contain. It never opens a database."""
