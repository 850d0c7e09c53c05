"""Syntax trees for the questions, from a process of their own that needs no database."""
