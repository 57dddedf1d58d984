"""NetLogo itself, in this process, through pyNetLogo and JPype."""
