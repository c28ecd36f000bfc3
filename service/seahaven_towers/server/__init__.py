"""What `serve` runs: granian's workers, and in each a front that holds the connections."""
