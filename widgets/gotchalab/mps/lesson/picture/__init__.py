"""Lesson 03's stories."""
