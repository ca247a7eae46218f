"""A subset of the MATLAB language: lexer, parser, evaluator and display. Knows no networks."""
