"""A model in use. A column of dates, and rows without a truth, in; periods and the answers to every case out."""
