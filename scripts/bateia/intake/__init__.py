"""Reads a file as people save it into a typed DuckDB table, or says what is wrong with it and where."""

from bateia.intake.contract import Column, Contract
from bateia.intake.findings import Fault, Report
from bateia.intake.infer import infer_contract
from bateia.intake.loading import load, load_file, load_files
from bateia.intake.settings import Form, Settings

__all__ = [
    "Column",
    "Contract",
    "Fault",
    "Form",
    "Report",
    "Settings",
    "infer_contract",
    "load",
    "load_file",
    "load_files",
]
