"""The signalling lesson's stories."""
