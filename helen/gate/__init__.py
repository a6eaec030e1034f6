"""Decides what a sentence is. No I/O, and time is passed in."""
