"""Working out what another tool's model lacks, by registering the built-in head to it."""
