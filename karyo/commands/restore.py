import os
from pathlib import Path

import click


@click.command("restore")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Put the backup in FOLDER into an empty installation, on SQLite or PostgreSQL."""
    from karyo import startup

    startup.set_up_django()
    startup.migrations()
    from karyo import checks
    from karyo.upkeep import backups, restoring

    checks.storage_works()
    with startup.faults_in_words():
        restoring.restore(backup := backups.Backup(folder))
    click.echo(f"Restored {backups.describe(backup.manifest)}.")
    click.echo("Repeat later erasures, deactivations and password resets, and create new API tokens.", err=True)
    key = folder / backups.KEY
    if (os.environ.get("KARYO_SECRET_KEY") or key.read_text("utf-8")) != key.read_text("utf-8"):
        click.echo(f"Set KARYO_SECRET_KEY to the text of {key}, or watched folders are read from the start again.")
    if faults := backup.manifest["lacking"]:
        raise click.ClickException("\n".join(["These were not intact when the backup was made:", *faults]))
