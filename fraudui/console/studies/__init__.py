"""One module for each kind of run. Its `study` gives a result that fits in JSON, or raises Shortfall."""
