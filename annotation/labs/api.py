from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.labs import serializers, services, sessions, setup, two_factor
from annotation.labs.access import LabViewSet, member_of
from annotation.labs.errors import validated
from annotation.labs.models import Member, Role, Token


class SetupView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(responses=serializers.SetupStateSerializer)
    def get(self, request: Request) -> Response:
        """Whether the first lab is still to be created."""
        return Response({"needed": setup.is_needed()})

    @extend_schema(request=serializers.SetupSerializer, responses={201: serializers.MeSerializer})
    def post(self, request: Request) -> Response:
        """Create the first lab and its admin, and sign the admin in."""
        admin = setup.create_first_lab(**validated(serializers.SetupSerializer, request))
        sessions.start(request._request, admin)
        return Response(serializers.MeSerializer(admin).data, status.HTTP_201_CREATED)


class SessionView(APIView):
    # Other sites cannot forge these requests: browsers send neither JSON nor DELETE across sites unasked.
    authentication_classes = []
    permission_classes = [AllowAny]

    def perform_authentication(self, request: Request) -> None:
        """Leave the session's member on the request, for signing out."""

    @extend_schema(request=serializers.SignInSerializer, responses=serializers.MeSerializer)
    def post(self, request: Request) -> Response:
        """Sign in, as the pages do. Scripts use a token instead."""
        member = sessions.sign_in(request._request, **validated(serializers.SignInSerializer, request))
        return Response(serializers.MeSerializer(member).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign out."""
        sessions.sign_out(request._request)
        return Response(status=status.HTTP_204_NO_CONTENT)


class MeView(APIView):
    @extend_schema(responses=serializers.MeSerializer)
    def get(self, request: Request) -> Response:
        """Who is signed in."""
        return Response(serializers.MeSerializer(member_of(request)).data)


class PasswordView(APIView):
    @extend_schema(request=serializers.PasswordChangeSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        """Change your password. Your other sessions end."""
        member = member_of(request)
        form = validated(serializers.PasswordChangeSerializer, request)
        sessions.confirm_password(member, form["current_password"], "current_password")
        services.set_password(member, form["password"])
        services.save_own_password(member)
        return _only_this_session(request, member)


class TwoFactorView(APIView):
    @extend_schema(responses=serializers.TwoFactorOfferSerializer)
    def get(self, request: Request) -> Response:
        """A new secret for an authenticator app. Nothing is stored."""
        return Response(two_factor.offer(member_of(request)))

    @extend_schema(request=serializers.TwoFactorSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        """Turn two-factor sign-in on, with that secret and a code made from it. Your other sessions end."""
        member, form = member_of(request), validated(serializers.TwoFactorSerializer, request)
        sessions.confirm_password(member, form.pop("password"), "password")
        two_factor.turn_on(member=member, **form)
        return _only_this_session(request, member)


class TwoFactorOffView(APIView):
    @extend_schema(request=serializers.ConfirmationSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Turn two-factor sign-in off."""
        member, form = member_of(request), validated(serializers.ConfirmationSerializer, request)
        sessions.confirm_password(member, form["password"], "password")
        two_factor.turn_off(member=member, by=member)
        return _only_this_session(request, member)


def _only_this_session(request: Request, member: Member) -> Response:
    update_session_auth_hash(request._request, member)
    return Response(status=status.HTTP_204_NO_CONTENT)


class MemberViewSet(mixins.ListModelMixin, LabViewSet[Member]):
    """The members of your lab. For admins only."""

    queryset = Member.objects.order_by("-is_active", "name")
    serializer_class = serializers.MemberSerializer
    read_role = write_role = Role.ADMIN

    @extend_schema(request=serializers.NewMemberSerializer, responses={201: serializers.MemberSerializer})
    def create(self, request: Request) -> Response:
        """Add a member."""
        fields = validated(serializers.NewMemberSerializer, request)
        member = services.add_member(lab=self.member.lab, by=self.member, **fields)
        return Response(self.get_serializer(member).data, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Change a member's name, role, grants or password, reset their second factor, or deactivate them."""
        member = self.get_object()
        services.update_member(member=member, by=self.member, **validated(serializers.MemberSerializer, request))
        return Response(self.get_serializer(member).data)


class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, LabViewSet[Token]):
    """Your personal tokens. A token acts as you, with your role."""

    queryset = Token.objects.order_by("-pk")
    serializer_class = serializers.TokenSerializer
    write_role = Role.VIEWER

    def get_queryset(self) -> QuerySet[Token]:
        return super().get_queryset().filter(member=self.member)

    @extend_schema(responses={201: serializers.NewTokenSerializer})
    def create(self, request: Request) -> Response:
        """Create a token."""
        token, secret = services.create_token(member=self.member, **validated(serializers.TokenSerializer, request))
        answer = serializers.NewTokenSerializer({"token": token, "secret": secret})
        return Response(answer.data, status.HTTP_201_CREATED)

    def perform_destroy(self, instance: Token) -> None:
        services.revoke_token(token=instance, by=self.member)
