"""Word processors' documents, slides and spreadsheets."""
