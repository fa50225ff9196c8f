"""The memory lesson's tool: plan a Hugging Face model's peak memory from its config, without the memory."""

from gotchalab.budget.fitting import fit

__all__ = ["fit"]
