EVERY = {
    "pipeline.sweep": (5, "default"),
    "pipeline.summarise": (2, "default"),
    "pipeline.end_stuck_sessions": (10, "slow"),
}
