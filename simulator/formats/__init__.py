"""Each kind of file, read into the model's objects and written from them."""
