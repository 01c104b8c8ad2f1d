"""Other tools' landmark files, one format a file. Start from `formats`."""
