"""The home directory and the store of validated asset outputs."""
