"""Games as portable records: exporting, replaying and importing them."""
