"""Signs that a fit has gone wrong, each with its cause and what to do. `docs/doubts.md` lists them."""
