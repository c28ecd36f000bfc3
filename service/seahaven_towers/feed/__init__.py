"""The change feed, and the notifications that wake long polls."""
