"""The scheduling rules. Time and the outside world are passed in."""
