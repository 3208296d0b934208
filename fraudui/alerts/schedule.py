EVERY = {"alerts.sweep": (2, "default"), "alerts.watch": (30, "default")}
