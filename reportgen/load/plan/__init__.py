"""First rows and settings in, a ReadPlan out: which column is what, and on what evidence."""
