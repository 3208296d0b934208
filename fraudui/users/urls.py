from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from fraudui.users.forms import SignInForm

urlpatterns = [
    path(
        "sign-in/",
        LoginView.as_view(template_name="users/sign_in.html", form_class=SignInForm, next_page="/"),
        name="sign-in",
    ),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
]
