"""The Present workspace: large pictures, plain words, few controls."""
