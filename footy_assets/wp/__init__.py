"""Win probability: game states, their transitions, and the model that values them."""
