"""Lesson 04's stories."""
