"""What an instructor needs before and during a workshop."""
