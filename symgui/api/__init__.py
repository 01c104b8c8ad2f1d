"""The Python API. `docs/api.md` shows it in use."""
