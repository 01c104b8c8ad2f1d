"""A decoded photo, its pyramid and its edges."""
