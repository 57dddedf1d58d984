def error(outcomes):
    return outcomes["miss"]
