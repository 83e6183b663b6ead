"""Statistics of neighbours, density and spanning trees."""
