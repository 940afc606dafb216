"""The cases that scripts/benchmark.py runs."""
