"""What a statement means: terms, the parser, definitions and printers. Trusted."""
