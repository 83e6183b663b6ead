"""Files as people have them: `dataset.load` reads them and `writing.write_files` writes results."""
