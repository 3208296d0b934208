from django.urls import include, path

from fraudui.users.sso import views as sso
from fraudui.users.views import account, people, sign_in, tokens

pages = [
    path("sign-in/code/", sign_in.code, name="code"),
    path("sign-in/sso/", sso.start, name="sso"),
    path("sign-in/sso/callback/", sso.callback, name="sso-callback"),
    path("me/", account.account, name="account"),
    path("me/password/", account.password, name="password"),
    path("me/two-factor/", account.second_factor, name="two-factor"),
    path("system/users/", people.index, name="users"),
    path("system/users/<int:pk>/", people.person, name="user"),
    path("system/users/<int:pk>/change/", people.change, name="change"),
    path("system/tokens/", tokens.index, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke"),
]

urlpatterns = [
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", sign_in.SignOut.as_view(), name="sign-out"),
    path("", include((pages, "users"))),
]
