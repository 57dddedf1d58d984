"""Drive a NetLogo world from Python."""
