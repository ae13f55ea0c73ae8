"""The panels of Spheres of influence."""
