"""The catalogue of models, their installation, and finding one by name, path or digest."""
