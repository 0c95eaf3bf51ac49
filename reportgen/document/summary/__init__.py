"""An Evaluation in, its Summary out: what page one, the Markdown, the terminal and a batch's index all draw on."""
