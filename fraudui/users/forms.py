from django.contrib.auth.forms import AuthenticationForm

from fraudui.users.models import Role, User


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That name and password do not match."}

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if not user.acts_as(Role.ANALYST):
            raise self.get_invalid_login_error()
