"""Reading and writing: archives, text files and pasted tables."""
