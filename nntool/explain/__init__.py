"""A network in words and formulas: its equation, one sample traced, one learning step."""
