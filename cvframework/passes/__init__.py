"""Passes over the rows or the distances. One pass feeds every reducer that is waiting for it."""
