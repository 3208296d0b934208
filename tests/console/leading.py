"""A lead at the console's pages."""

from bs4 import BeautifulSoup

from fraudui.console import runs
from tests.users.cast import signed_in


class Lead:
    """Holds one page at a time, and sends its forms as a browser would."""

    def __init__(self, address="/tuning/calls/", role="lead"):
        self.client = signed_in(role)
        self.open(address)

    def open(self, address):
        return self._show(self.client.get(address, follow=True))

    def press(self, words, changes=(), within="main", nth=0):
        """Changes are keyed by a field's name or its aria-label."""
        buttons = self.soup.select(f"{within} button")
        button = [each for each in buttons if words in (each.text.strip(), each.get("aria-label"))][nth]
        form, sent = button.find_parent("form"), {}
        for field in form.select("input[name], select[name], textarea[name]"):
            if field.name == "select":
                sent[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
            elif field.get("type") not in ("checkbox", "file") or field.has_attr("checked"):
                sent[field["name"]] = field.get("value", "on" if field.has_attr("checked") else field.text)
        names = {field["aria-label"]: field["name"] for field in form.select("[aria-label][name]")}
        sent |= {names.get(key, key): value for key, value in dict(changes).items()}
        sent |= {button["name"]: button.get("value", "")} if button.has_attr("name") else {}
        return self._show(self.client.post(form.get("action", self.address), sent, follow=True))

    def wait(self):
        """For the worker, whose part this plays."""
        while runs.work_on_one():
            pass
        return self.open(self.address)

    def read(self, within="main"):
        return " ".join(self.soup.select_one(within).get_text(" ").split())

    def link(self, within):
        return self.soup.select_one(f"{within} a")["href"]

    def _show(self, response):
        query = response.request["QUERY_STRING"]
        self.address = response.request["PATH_INFO"] + (f"?{query}" if query else "")
        self.status, self.soup = response.status_code, BeautifulSoup(response.text, "html.parser")
        return self
