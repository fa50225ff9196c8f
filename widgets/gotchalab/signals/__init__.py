"""The signalling lesson's tool: in what share of arrival orders a receiver's read is safe."""

from gotchalab.signals.judging import safety

__all__ = ["safety"]
