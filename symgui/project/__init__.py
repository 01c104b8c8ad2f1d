"""The frozen document, and its edits as pure functions."""
