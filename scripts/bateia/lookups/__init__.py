"""Versioned lookup tables: a store of immutable Parquet versions, and a file of pins that says which are live."""
