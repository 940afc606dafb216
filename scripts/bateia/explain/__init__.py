"""Looks into the tables of one run: `explain`, `show` and `query`."""
