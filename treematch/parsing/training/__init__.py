"""Training a parser, and measuring one."""
