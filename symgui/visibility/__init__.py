"""Which of a photo's pixels are this face's own skin, eyes and lips."""
