"""A file -> packets with a player's times. Nothing here decodes a picture."""
