"""Development scripts: rebuild the shipped files, calibrate battles and check the Python version."""
