EVERY = {"pipeline.sweep": (5, "default"), "pipeline.summarise": (2, "default")}
