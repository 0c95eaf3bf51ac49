"""An xlsx workbook in, a Source out: which sheet is read, and how far it reaches."""
