"""The fine-tuning lesson's stories."""
