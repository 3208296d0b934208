EVERY = {"pipeline.sweep": (5, "default")}
