from fraudui.audit.models import AuditEntry

PASSWORD = "a long enough password"


def sign_in(client, password=PASSWORD, name="someone", **more):
    return client.post("/sign-in/", {"username": name, "password": password, **more})


def is_signed_in(client):
    return client.get("/me/").status_code == 200


def audited(action):
    return list(AuditEntry.objects.filter(action=action).order_by("pk"))
