"""Hair and headwear: a shell round the head that meets the person's outline, in the photos' own pixels."""
