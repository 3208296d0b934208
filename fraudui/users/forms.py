from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.password_validation import CommonPasswordValidator

from fraudui.users.models import Role, User


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That name and password do not match."}

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if not user.acts_as(Role.ANALYST):
            raise self.get_invalid_login_error()


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=32,
        widget=forms.TextInput({"autocomplete": "one-time-code", "autofocus": True, "spellcheck": "false"}),
    )

    def clean_code(self) -> str:
        return "".join(self.cleaned_data["code"].lower().split())

    def refuse(self) -> None:
        self.add_error("code", "That code was not accepted. Wait a moment, then try a new one.")


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].label = "Current password"
        self.fields["new_password1"].help_text = "At least 8 characters. A few unrelated words work well."
        self.fields["new_password1"].validators.append(CommonPasswordValidator().validate)
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "New password again", ""


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class NewUserForm(RoleForm):
    name = forms.CharField(max_length=150)
    field_order = ["name", "role"]


class TokenForm(forms.Form):
    name = forms.CharField(label="Used for", max_length=100)
    scope = forms.ChoiceField(label="Acts as")
    read_only = forms.BooleanField(
        label="Can", required=False, widget=forms.Select(choices=[("", "Read and write"), ("yes", "Only read")])
    )
    days = forms.TypedChoiceField(
        label="Lasts",
        choices=[(30, "30 days"), (90, "90 days"), (365, "A year"), ("", "Until revoked")],
        coerce=int,
        empty_value=None,
        required=False,
    )

    def __init__(self, owner: User, data: Any = None) -> None:
        # A feed that stops on a date nobody remembers would blind the scoring.
        super().__init__(data, initial={"days": "" if owner.role == Role.INGEST else 90})
        scopes = [(role.value, role.label) for role in Role if owner.acts_as(role)]
        self.fields["scope"] = forms.ChoiceField(label="Acts as", choices=scopes)
