"""The fitted values, to read, edit and lock."""
