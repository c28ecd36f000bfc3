"""History as flat tables: their columns, their rows, and CSV and NDJSON."""
