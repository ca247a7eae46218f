"""Everything that a command can call. Importing a module here registers its commands."""
