"""Looking into a database from outside the API."""

from sqlalchemy import MetaData, inspect, select


def all_rows(database):
    """Every row as it is stored, by table. It asks the database which tables there are."""
    with database.read() as connection:
        run = connection.exec_driver_sql
        return {
            name: sorted(map(tuple, run(f"SELECT * FROM {name}")), key=repr)
            for name in inspect(connection).get_table_names()
        }


def copy_to_postgresql(source, target, *, whole_logs=False):
    """Without `whole_logs`, only the first player's dailies keep more events than their newest."""
    with source.read() as reader, target.migration() as writer:
        stored = MetaData()
        stored.reflect(reader, only=lambda name, _: name != "alembic_version")
        for table in stored.sorted_tables:
            rows, games = select(table), stored.tables["games"]
            if table.name == "events" and not whole_logs:
                whole = games.c.daily.is_not(None) & (games.c.player_id == 1)
                rows = rows.join(games).where(whole | (table.c.version == games.c.version))
            command = f"COPY {table.name} ({', '.join(table.c.keys())}) FROM STDIN"
            with writer.connection.cursor() as cursor, cursor.copy(command) as copy:
                for row in reader.execute(rows):
                    copy.write_row(row)
            if "id" in table.c:
                name = table.name
                writer.exec_driver_sql(f"SELECT setval('{name}_id_seq', max(id)) FROM {name}")
        writer.exec_driver_sql("ANALYZE")
