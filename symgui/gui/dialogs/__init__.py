"""Dialogs, and the menu entries that open them."""
