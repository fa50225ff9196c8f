"""The pictures of the lesson on where the memory goes."""
