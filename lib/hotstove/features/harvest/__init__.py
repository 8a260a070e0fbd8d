"""Publishing lessons as issues and pull requests, and removing those that a plugin has since fixed."""
