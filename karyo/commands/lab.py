import click


@click.group("lab")
def command() -> None:
    """Manage the labs of this installation."""


@command.command()
@click.argument("name")
@click.option("--admin", "username", prompt="Username of its admin", help="The username of the lab's first admin.")
@click.option("--admin-name", help="The admin's full name.  [default: the username]")
@click.password_option(
    help="The admin's password. Leave it out to be asked, which keeps it out of the shell's history."
)
def create(name: str, username: str, admin_name: str | None, password: str) -> None:
    """Create a lab and its first admin. Labs see nothing of each other."""
    from karyo.startup import migrate, set_up_django

    set_up_django()
    migrate()
    from rest_framework.exceptions import ValidationError

    from annotation.labs.errors import describe
    from annotation.labs.serializers import NewLabSerializer
    from annotation.labs.setup import create_lab

    form = NewLabSerializer(
        data={"lab_name": name, "username": username, "name": admin_name or username, "password": password}
    )
    try:
        form.is_valid(raise_exception=True)
        admin = create_lab(**form.validated_data)
    except ValidationError as error:
        raise click.ClickException(describe(error)) from error
    click.echo(f"Created {admin.lab.name}. Its admin signs in as {admin.username}.")


@command.command()
@click.argument("username")
@click.password_option(help="The new password. Leave it out to be asked.")
def unlock(username: str, password: str) -> None:
    """Let a locked-out member back in: set their password, and turn their second factor off."""
    from karyo.startup import require_migrated, set_up_django

    set_up_django()
    require_migrated()
    from rest_framework.exceptions import ValidationError

    from annotation.labs.errors import describe
    from annotation.labs.models import Member
    from annotation.labs.services import update_member

    member = Member.objects.filter(username=Member.normalize_username(username), is_active=True).first()
    if member is None:
        raise click.ClickException(f"There is no active member {username}.")
    try:
        update_member(member=member, by=None, password=password, reset_two_factor=True)
    except ValidationError as error:
        raise click.ClickException(describe(error)) from error
    click.echo(f"{member.username} signs in with the new password alone.")
