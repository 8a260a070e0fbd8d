"""The page and the broker routes. `page` needs only jinja2; the rest needs the whole `web` extra."""
