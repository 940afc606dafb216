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
    # Local Spark, or the Spark Connect server that SPARK_REMOTE names: `bateia build --engine spark`.
    spark:
      type: spark
      method: session
      host: localhost
      schema: candidate
      threads: 4
