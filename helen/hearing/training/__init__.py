"""Makes a wake model from synthetic speech, and from recordings where the owner has some."""
