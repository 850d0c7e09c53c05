"""Finds what differs in a graph of unknown history, by running cgc's writer on a graph in memory."""
