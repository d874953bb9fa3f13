"""The `binseq` command: one thin module for each subcommand."""
