"""Questions about past runs, answered from the sink and the releases. Nothing here imports dbt."""
