"""Jinja for every format: the sandbox, its filters, our layouts and a user's overrides. A template in, text out."""
