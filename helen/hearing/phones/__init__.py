"""Reads speech sounds from Whisper's encoder: evidence about names that owes nothing to how common a word is."""
