"""Seahaven Towers as a service. The public parts are `rules`, `solver` and `api.create_app`."""
