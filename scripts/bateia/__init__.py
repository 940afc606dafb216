"""A dbt project and package that never publishes bad data and never loses a row or a cent."""
