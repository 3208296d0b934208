FEWEST_INCIDENTS = 5
"""That a model or a set of weights is fitted to."""


class Shortfall(ValueError):
    """Too few labels or events to learn from. The message says what is needed."""
