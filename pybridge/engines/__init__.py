"""What runs a model: NetLogo itself, or the built-in compiler."""
