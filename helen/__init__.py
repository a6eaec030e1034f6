"""Helen hears and decides: the daemon and its command line."""
