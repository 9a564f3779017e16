"""A simulated league with known true skills, written in the file formats of the real sources."""
