"""An account's fixed-size state. It depends on events and labels, never on a version."""
