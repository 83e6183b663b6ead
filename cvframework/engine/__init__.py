"""Turns a call's inputs into a problem, computes each statistic once, and collects the scores."""
