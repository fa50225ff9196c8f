"""Lesson 02's stories."""
