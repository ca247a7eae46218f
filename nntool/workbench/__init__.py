"""The two stores, running statements, the history and undo. No Qt."""
