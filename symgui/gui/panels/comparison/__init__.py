"""The photo beside its reconstruction, with what each term sees drawn on it."""
