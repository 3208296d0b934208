class Shortfall(ValueError):
    """Too few labels or events to learn from. The message says what is needed."""
