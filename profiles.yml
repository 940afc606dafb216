bateia:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('BATEIA_WAREHOUSE', '') or 'bateia.duckdb' }}"
      schema: candidate
      # Queries that run at once share the memory, so under a limit fewer of them spill less.
      threads: "{{ 2 if env_var('BATEIA_MEMORY_LIMIT', '') else 4 }}"
      module_paths: [scripts]
      plugins:
        - module: bateia.plugin
    # The server that libpq's settings name: `bateia build --engine postgres`.
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', '') }}"
      port: "{{ (env_var('PGPORT', '') or 5432) | int }}"
      user: "{{ env_var('PGUSER', '') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE', '') or env_var('PGUSER', '') or env_var('USER', 'postgres') }}"
      schema: candidate
      threads: 4
    # Local Spark, or the Spark Connect server that SPARK_REMOTE names: `bateia build --engine spark`.
    spark:
      type: spark
      method: session
      host: localhost
      schema: candidate
      threads: 4
