class Refusal(Exception):
    """Something that the artist can put right. Its text says what."""
