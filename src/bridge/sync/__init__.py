"""Keeps one project's graph equal to its files: the baseline, the audit, the rewrite and the repair."""
