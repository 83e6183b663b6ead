"""Decisions: which clustering, how many clusters, and which clusters are real."""
