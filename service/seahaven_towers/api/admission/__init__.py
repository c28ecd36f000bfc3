"""Who may go on, and when: rate limits, the queue for heavy work, and long polls."""
