"""`python -m bateia` is the `bateia` command."""

from bateia.cli import main

main()
