"""The steps from a Study to an Evaluation. core/evaluation.py calls them in order."""
