"""The cost terms, one to a file."""
