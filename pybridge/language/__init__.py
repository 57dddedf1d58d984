"""NetLogo files and NetLogo code: the only parser in the project."""
