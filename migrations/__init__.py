"""The Alembic migrations, installed as `seahaven_towers.migrations`."""
