"""Relations between words that their vectors cannot tell: synonym, derived, broader, antonym and rival."""
