from django.db.models import Exists, OuterRef, QuerySet
from django_otp.plugins.otp_totp.models import TOTPDevice

from fraudui.users.models import Token, User


def all_users() -> QuerySet[User]:
    enrolled = Exists(TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True))
    return User.objects.annotate(two_factor=enrolled).order_by("-is_active", "username")


def usable_tokens(user: User | None = None) -> QuerySet[Token]:
    tokens = Token.objects.usable().select_related("user").order_by("-pk")
    return tokens.filter(user=user) if user else tokens
