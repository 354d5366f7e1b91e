"""A conversation's state, and the order in which a turn is routed."""
