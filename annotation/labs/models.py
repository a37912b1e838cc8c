import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.crypto import salted_hmac


class Lab(models.Model):
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class LabModel(models.Model):
    """The base of every row that a lab owns. `access.LabView` filters on this column."""

    lab = models.ForeignKey(Lab, on_delete=models.PROTECT, related_name="+")

    class Meta:
        abstract = True


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    TECHNOLOGIST = "technologist"
    ADMIN = "admin"


class MemberManager(BaseUserManager["Member"]):
    def get_by_natural_key(self, username: str | None) -> "Member":
        return self.get(username=Member.normalize_username(username or ""))

    def create_superuser(self, username: str, password: str | None = None) -> "Member":
        """Serves `manage.py createsuperuser`. Nobody stands above the labs, so this is an admin of the first one."""
        lab = Lab.objects.order_by("pk").first() or Lab.objects.create(name="Lab")
        member = Member(lab=lab, username=Member.normalize_username(username), name=username, role=Role.ADMIN)
        member.set_password(password)
        member.save()
        return member


class Member(LabModel, AbstractBaseUser):
    """A person's account in one lab. It is deactivated and never deleted, because their work names them."""

    username = models.CharField(max_length=150, unique=True)
    name = models.CharField(max_length=200)
    role = models.CharField(max_length=20, choices=Role)
    can_check = models.BooleanField(default=False, help_text="May check cases that others analysed.")
    can_sign = models.BooleanField(default=False, help_text="May sign cases.")
    is_active = models.BooleanField(default=True)
    password_is_temporary = models.BooleanField(default=False, help_text="It must be replaced at the next sign-in.")
    code_secret = models.CharField(max_length=32, blank=True, help_text="Shared with their authenticator app.")
    code_step = models.PositiveBigIntegerField(default=0, help_text="The time step of the last code used.")

    objects: ClassVar[MemberManager] = MemberManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="viewers_have_no_grants",
                condition=~models.Q(role=Role.VIEWER) | models.Q(can_check=False, can_sign=False),
            )
        ]

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return unicodedata.normalize("NFKC", username).strip().lower()

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def two_factor(self) -> bool:
        return bool(self.code_secret)

    def get_session_auth_hash(self) -> str:
        """A change of either factor ends the member's sessions."""
        return salted_hmac("session", self.password + self.code_secret, algorithm="sha256").hexdigest()


class Tries(models.Model):
    """The recent wrong passwords and codes of one username or network address."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    since = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.count} tries"


class SetupLink(models.Model):
    """A secret, printed in the terminal, that lets its holder create the first lab and its admin."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Set-up link {self.pk}"


class Token(LabModel):
    """A personal API token. Only its hash is kept."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Topic(models.TextChoices):
    SIGN_INS = "sign_ins"
    VIEWS = "views"
    EXPORTS = "exports"
    CHECKS = "checks"
    MODELS = "models"
    EDITS = "edits"
    DATA_SETS = "data_sets"
    ADMINISTRATION = "administration"


class AuditEvent(LabModel):
    """Who did what to which row. It holds keys, never a patient's identifiers. Triggers refuse any change."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=50)
    topic = models.CharField(max_length=20, choices=Topic, default=Topic.ADMINISTRATION)
    target_type = models.CharField(max_length=50)
    target_id = models.CharField(max_length=50)
    case_key = models.PositiveBigIntegerField(null=True, help_text="The case that it concerns, which may be gone.")
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["target_type", "target_id"]),
            models.Index(fields=["lab", "at"]),
            *(models.Index(fields=["lab", column, "at"]) for column in ("actor", "topic", "case_key")),
            models.Index(fields=["lab", "actor", "topic", "at"]),
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.target_type} {self.target_id}"
