"""A folder of documents, read into one model whatever their formats."""
