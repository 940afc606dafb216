macros:
  - name: lookup_table
    description: >
      The relation that holds a lookup table: its pinned version, verified against the pin's digest. A pinned version
      also has `_source_file` (the table and version) and `_source_line` (null). Select from it in one model, and
      read that model with `lookup`.
    arguments:
      - {name: name, type: string, description: The table's name in the store and the pin file.}
      - {name: otherwise, type: relation, description: "What to read when there is no pin. Without it, that is an error."}

  - name: lookup
    description: >
      A left join that gives each row fields of a lookup table, null on a miss. It never adds or drops a row: a
      repeated key, or keys whose types do not compare exactly, are errors.
    arguments:
      - {name: table, type: string, description: The model that holds the lookup table.}
      - {name: key, type: column, description: Its key column.}
      - {name: "on", type: string, description: The SQL expression to look up.}
      - {name: fields, type: "list[column]", description: The columns to give. The key is given too.}
      - {name: alias, type: "optional[string]", description: "The name to select them by. Default: the table's."}
