"""Spheres of influence: a solo war that generates its own battles."""
