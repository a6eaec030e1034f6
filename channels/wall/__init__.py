"""The telemetry wall: what it shows, the feed that pushes it, and the page and terminal that draw it."""
