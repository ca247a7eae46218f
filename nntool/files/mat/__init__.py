"""MAT-files: their variables and the networks in them."""
