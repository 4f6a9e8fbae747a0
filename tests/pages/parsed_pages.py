"""A report as a browser would take it apart."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []  # each a tag, its attributes and the pieces of its text
        self._open = []
        self.feed(html.encode("utf-8").decode())
        self.close()
        assert not self._open

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes), []))
        if tag != "meta":
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        for _, _, pieces in self._open:
            pieces.append(data)

    def texts(self, tag):
        return [" ".join(" ".join(pieces).split()) for name, _, pieces in self.elements if name == tag]

    def attributes(self, tag):
        return [attributes for name, attributes, _ in self.elements if name == tag]

    @property
    def text(self):
        return self.texts("body")[0]

    @property
    def markup(self):
        return [(tag, attributes) for tag, attributes, _ in self.elements]
