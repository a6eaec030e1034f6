"""Says it: the reply types, one renderer for each channel, and where each goes."""
