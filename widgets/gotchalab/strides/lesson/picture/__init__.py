"""The strides lesson's stories."""
