"""Expected points: the next score's seven probabilities, and the value of every play."""
