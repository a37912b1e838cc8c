"""Large labs, made quickly: the database copies its own rows. For `karyo manage shell`, on SQLite."""

COPY = '''
from django.db import connection, transaction

DIGEST = "lower(hex(randomblob(32)))"

def copy(model, times, where="true", **columns):
    """`n` counts from 1 in each column's SQL."""
    names = [field.column for field in model._meta.concrete_fields if field.column != "id" or "id" in columns]
    quoted, table = [f'"{name}"' for name in names], model._meta.db_table
    values = [columns.get(name, text) for name, text in zip(names, quoted)]
    connection.cursor().execute(
        f"WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {times}) "
        f"INSERT INTO {table} ({', '.join(quoted)}) SELECT {', '.join(values)} FROM s CROSS JOIN {table} WHERE {where}"
    )
'''
