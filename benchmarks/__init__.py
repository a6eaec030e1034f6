"""Helen's measurements. Run them with `make bench AUDIO=DIR`."""
