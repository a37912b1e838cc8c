from typing import Any

from django.conf import settings
from django.contrib.auth.validators import UnicodeUsernameValidator
from rest_framework import serializers

from annotation.labs.models import Member, Token


class PasswordField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=1000, trim_whitespace=False, write_only=True, **options)


class UsernameField(serializers.CharField):
    def __init__(self) -> None:
        message = "Use only letters, digits and @ . + - _, with no spaces."
        super().__init__(max_length=150, validators=[UnicodeUsernameValidator(message=message)])

    def to_internal_value(self, data: Any) -> str:
        return str(Member.normalize_username(super().to_internal_value(data)))


class MemberSerializer(serializers.ModelSerializer[Member]):
    username = serializers.CharField(read_only=True)
    password = PasswordField(
        required=False, help_text="A password for one sign-in. It ends the member's sessions and revokes their tokens."
    )
    reset_two_factor = serializers.BooleanField(required=False, write_only=True, help_text="For a lost phone.")

    class Meta:
        model = Member
        read_only_fields = ["id", "last_login", "two_factor", "password_is_temporary"]
        fields = [
            *read_only_fields,
            *("username", "name", "role", "can_check", "can_sign", "is_active", "password", "reset_two_factor"),
        ]


class NewMemberSerializer(serializers.ModelSerializer[Member]):
    username = UsernameField()
    password = PasswordField()

    class Meta:
        model = Member
        fields = ["username", "name", "role", "can_check", "can_sign", "password", "password_is_temporary"]


class MeSerializer(serializers.ModelSerializer[Member]):
    lab_name = serializers.CharField(source="lab.name", read_only=True)
    idle_minutes = serializers.SerializerMethodField(help_text="A login ends after so long without activity.")

    class Meta:
        model = Member
        read_only_fields = ["id", "username", "name", "role", "can_check", "can_sign", "two_factor"]
        fields = [*read_only_fields, "lab_name", "idle_minutes"]

    def get_idle_minutes(self, member: Member) -> int:
        return int(settings.IDLE_MINUTES)


class SignInSerializer(serializers.Serializer[None]):
    username = serializers.CharField(max_length=150)
    password = PasswordField()
    code = serializers.CharField(
        max_length=20, required=False, allow_blank=True, help_text="After the refusal `code_needed`."
    )
    new_password = PasswordField(required=False, allow_blank=True, help_text="After the refusal `new_password_needed`.")


class ConfirmationSerializer(serializers.Serializer[None]):
    password = PasswordField()


class TwoFactorOfferSerializer(serializers.Serializer[dict[str, str]]):
    secret = serializers.CharField()
    picture = serializers.CharField(help_text="The secret as a QR code, in a data: address.")


class TwoFactorSerializer(ConfirmationSerializer):
    secret = serializers.RegexField(r"^[A-Z2-7]{32}$")
    code = serializers.CharField(max_length=20)


class PasswordChangeSerializer(serializers.Serializer[None]):
    current_password = PasswordField()
    password = PasswordField()


class NewLabSerializer(serializers.Serializer[None]):
    lab_name = serializers.CharField(max_length=200)
    name = serializers.CharField(max_length=200, help_text="The admin's full name.")
    username = UsernameField()
    password = PasswordField()


class SetupSerializer(NewLabSerializer):
    secret = serializers.CharField(max_length=200, help_text="What follows # in the link that `karyo serve` printed.")


class SetupStateSerializer(serializers.Serializer[dict[str, bool]]):
    needed = serializers.BooleanField(help_text="No lab exists yet.")


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "last_used_at"]
        read_only_fields = ["last_used_at"]


class NewTokenSerializer(serializers.Serializer[dict[str, Any]]):
    token = TokenSerializer()
    secret = serializers.CharField(help_text="Shown this once. Send it as `Authorization: Bearer SECRET`.")
