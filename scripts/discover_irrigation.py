"""The main job: search for the rule by which farmers invest, and write the winner as a NetLogo model.

These lines work the same in a notebook. Running them again resumes the search, or finds it finished.
"""

import evolution

run = evolution.evolve("irrigation", "runs/irrigation", seed=1)
print(run)
print(run.export("runs/irrigation/best.nlogo"))
