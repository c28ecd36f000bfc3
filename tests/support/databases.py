"""Looking into a database from outside the API."""

from sqlalchemy import MetaData, select


def all_rows(database):
    """Every row as it is stored, by table. It asks the database which tables there are."""
    with database.read() as connection:
        found = MetaData()
        found.reflect(connection)
        return {
            name: sorted(map(tuple, connection.execute(select(table))), key=repr)
            for name, table in found.tables.items()
        }
