from tests.users.roles import ANALYSTS

ACCESS = {
    "": ANALYSTS,
    "cases/<int:case_id>/": ANALYSTS,
    "cases/<int:case_id>/timeline/": ANALYSTS,
    "cases/<int:case_id>/graph/": ANALYSTS,
    "cases/<int:case_id>/events/": ANALYSTS,
    "cases/<int:case_id>/events/<place>/": ANALYSTS,
    "api/v1/cases/": ANALYSTS,
    "api/v1/cases/<int:case_id>/": ANALYSTS,
    "api/v1/cases/<int:case_id>/disposition/": ANALYSTS,
}
