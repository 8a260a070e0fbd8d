"""The web page and its server. `page` needs only jinja2; the rest needs the whole `web` extra."""
