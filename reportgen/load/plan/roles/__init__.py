"""First rows and a Request in, Roles out. What was told comes first, and guesses take the columns that are left."""
