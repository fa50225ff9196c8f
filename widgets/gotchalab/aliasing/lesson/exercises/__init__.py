"""Lesson 01's exercises, one a module."""
