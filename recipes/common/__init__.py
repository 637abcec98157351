"""Steps that serve any language."""
