from pathlib import Path

import click


@click.command("verify")
@click.argument("backup", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--remove-orphans", is_flag=True, help="Delete files that no row owns and that are over a day old.")
def command(backup: Path | None, remove_orphans: bool) -> None:
    """Check the database and the files' checksums, or those of a BACKUP."""
    if backup and remove_orphans:
        raise click.UsageError("--remove-orphans is for the installation; a backup is never changed.")
    from karyo import startup

    startup.set_up_django()
    from karyo.upkeep import backups, verifying

    with startup.faults_in_words():
        if backup:
            copy = backups.Backup(backup)
            faults, checked = [*copy.faults(), *copy.manifest["lacking"]], backups.describe(copy.manifest)
        else:
            startup.require_migrated()
            found = verifying.verify()
            faults, checked = found.faults, f"the database and {found.files:,} files"
            # A damaged database may have lost the rows that own them.
            removing = remove_orphans and not faults
            for name in found.orphans:
                if removing:
                    verifying.remove_orphan(name)
                click.echo(f"{name} {'is removed' if removing else 'belongs to no row'}.")
    if faults:
        raise click.ClickException("\n".join([f"Checked {checked}:", *faults]))
    click.echo(f"Intact: {checked}.")
