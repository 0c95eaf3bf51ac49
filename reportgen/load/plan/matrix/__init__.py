"""A ready confusion matrix in, as pandas, R and spreadsheets write it; a table of counts and its Request out."""
