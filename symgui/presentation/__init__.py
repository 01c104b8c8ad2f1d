"""Makes pictures, films and reports of a fitted face. `io` encodes them."""
