"""The strip of a person's views, which Annotate and Fit both show."""
