from pathlib import Path

import click


@click.command("backup")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Copy the database and all files into a new FOLDER, also while Karyo runs."""
    from karyo import startup

    startup.set_up_django()
    startup.require_migrated()
    from karyo import checks
    from karyo.upkeep import backups

    with startup.faults_in_words():
        checks.storage_has_the_images()
        manifest = backups.back_up(folder)
    click.echo(f"Backed up {backups.describe(manifest)}.")
    if faults := manifest["lacking"]:
        raise click.ClickException("\n".join(["The backup is kept, but these are not intact in it:", *faults]))
