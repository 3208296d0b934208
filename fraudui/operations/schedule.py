EVERY = {
    "operations.beat": (5, "default"),
    "operations.slow_beat": (10, "slow"),
    "operations.tidy": (3600, "slow"),
}
