"""PDFs and pictures, with text recognition for those that are scanned."""
