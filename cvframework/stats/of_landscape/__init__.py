"""Statistics of how clusters lie on the hills and valleys of the data's density."""
