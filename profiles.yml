bateia:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('BATEIA_WAREHOUSE', '') or 'bateia.duckdb' }}"
      schema: candidate
      threads: 4
      module_paths: [scripts]
      plugins:
        - module: bateia.plugin
