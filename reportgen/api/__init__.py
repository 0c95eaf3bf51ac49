"""What Python programs call: functions.py, with the arrays that its keywords may hold, and their types."""
