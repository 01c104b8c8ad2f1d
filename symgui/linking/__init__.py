"""Which files on disk belong to which photo. The formats themselves are in `io`."""
