"""A form as the options of a command."""

from django import forms
from django.core.management import CommandError


def check_options(form: forms.Form) -> None:
    if not form.is_valid():
        raise CommandError(" ".join(f"--{name.replace('_', '-')}: {errors[0]}" for name, errors in form.errors.items()))
