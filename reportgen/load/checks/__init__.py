"""Rows and their plan in, a refusal or nothing out. Names propose each role, and these checks hold it against the rows.

A refusal gives the whole of the flags that settle it, after the word "add".
"""
