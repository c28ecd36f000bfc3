"""Who may go on, and when: rate limits, shares, the queue for heavy work, and long polls."""
