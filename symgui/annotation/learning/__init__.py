"""Proposals that go beyond the detector: points found in the photo, and a lab's own convention."""
