EVERY = {"console.work": (20, "slow"), "console.upkeep": (600, "slow")}
