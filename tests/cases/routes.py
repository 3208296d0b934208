from tests.users.roles import ANALYSTS, SIGNED_IN

ACTIVITY = ("", "timeline/", "comparison/", "contacts/", "events/", "events/<str:place>/records/")
OF_A_CASE = ("", "change/", "take-back/", "report/", "accounts/<int:offset>/", "neighbour/<side>/", "<name>/")

ACCESS = {
    "": ANALYSTS,
    **{f"cases/{name}/": ANALYSTS for name in ("news", "next", "change", "undo", "views")},
    "cases/views/<int:view_id>/delete/": ANALYSTS,
    **{f"cases/<int:case_id>/{rest}": ANALYSTS for rest in OF_A_CASE},
    **{f"api/v1/cases/<int:case_id>/{rest}": ANALYSTS for rest in (*ACTIVITY, "disposition/", "accounts/")},
    **{f"api/v1/{name}/": ANALYSTS for name in ("cases", "cases/next", "changes", "views")},
    "api/v1/changes/<str:change_id>/undo/": ANALYSTS,
    "api/v1/views/<int:view_id>/": ANALYSTS,
    "api/v1/schema/": SIGNED_IN,
    "docs/api/": SIGNED_IN,
}
