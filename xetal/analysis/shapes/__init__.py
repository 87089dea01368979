"""Finds shapes before the run, by abstract evaluation."""
