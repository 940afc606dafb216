# The hooks run the tools that `make setup` installed, so they agree with `make lint`.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^scripts/.*\.py$
        pass_filenames: false
      - id: sqlfluff
        name: sqlfluff
        entry: "env BATEIA_WAREHOUSE=:memory: .venv/bin/sqlfluff lint"
        language: system
        files: ^(models|tests|analyses)/.*\.sql$
        require_serial: true
      - id: hide-helpers
        name: hide helper macros from the docs site
        entry: .venv/bin/python scripts/hide_helpers.py
        language: system
        files: ^macros/.*\.sql$
        pass_filenames: false
