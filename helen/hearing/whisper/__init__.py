"""Whisper: faster-whisper encodes a short window, and a decoder that can branch reads it."""
