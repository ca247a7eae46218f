"""Tables in text files, workbooks and arrays: from cells to samples, and back to text."""
