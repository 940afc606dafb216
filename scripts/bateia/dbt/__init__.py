"""Finds a dbt project, and runs dbt on it."""
