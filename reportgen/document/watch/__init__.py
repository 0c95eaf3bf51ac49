"""A model in use. The result in; the section `periods`, its sentences, and page one where no truth has arrived, out."""
