"""Cases in, one frozen Evaluation out. Statistics only: no files, no wording, no drawing."""
