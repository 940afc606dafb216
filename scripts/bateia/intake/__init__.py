"""Reads a file as people save it into a typed DuckDB table, or says what is wrong with it and where."""

from bateia.intake.contract import Column, Contract
from bateia.intake.infer import infer_contract
from bateia.intake.loading import load, load_file
from bateia.intake.report import Fault, Report

__all__ = ["Column", "Contract", "Fault", "Report", "infer_contract", "load", "load_file"]
