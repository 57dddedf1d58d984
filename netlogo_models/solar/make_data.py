"""Write the tutorial's adoption.csv: the mean of 20 towns whose households follow a hidden rule."""

import sys
from pathlib import Path

import pandas as pd

import pybridge
from pybridge.language.model import read_model
from pybridge.tables import write_frame

HIDDEN_RULE = "sunshine * neighbor-share"
FIRST_YEAR = 2005
DISTRICTS = ("north-west", "north-east", "south-west", "south-east")


def make_data() -> pd.DataFrame:
    model = read_model(Path(__file__).with_name("solar.nlogo"))
    reporters = {f'district-share "{name}"': name for name in DISTRICTS} | {"clustering": "clustering"}
    with pybridge.load(model.with_code(model.code.replace("income * town-share", HIDDEN_RULE))) as world:
        towns = [world.run(reporters=reporters, seed=2000 + town) for town in range(20)]
    data = pd.concat(towns).groupby("tick").mean().round(3).rename(columns=reporters)
    return data.set_axis(data.index + FIRST_YEAR).reset_index(names="year")


if __name__ == "__main__":
    write_frame(sys.stdout, make_data())
