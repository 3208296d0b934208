"""Reading a response as a person would: its text, its form and its figure."""

import json
from collections import defaultdict
from html.parser import HTMLParser

from bs4 import BeautifulSoup


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.elements = []
        self.pieces = []
        self.html = response.text
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces += data.split()

    @property
    def text(self):
        return " ".join(self.pieces)

    def having(self, attribute):
        return [attributes for _, attributes in self.elements if attribute in attributes]

    @property
    def figure(self):
        (chart,) = self.having("data-figure")
        return json.loads(chart["data-figure"])

    @property
    def inputs(self):
        return [attributes for tag, attributes in self.elements if tag == "input" and "name" in attributes]

    @property
    def labels(self):
        return {each.get("aria-label", each["name"]): each["name"] for each in self.inputs}

    def sent_by(self, form):
        """What a browser would send for the form with that id, left as it is."""
        soup, sent = BeautifulSoup(self.html, "html.parser"), defaultdict(list)
        for each in soup.select(f"#{form} input[name], input[form={form}]"):
            if each.get("type") not in ("radio", "checkbox") or each.has_attr("checked"):
                sent[each["name"]].append(each.get("value", ""))
        return dict(sent)

    def filled_in(self, changes):
        """What a browser would send, with changes keyed by a field's label or name."""
        labels = self.labels
        sent = {each["name"]: each.get("value", "") for each in self.inputs}
        return sent | {labels.get(label, label): value for label, value in changes.items()}
