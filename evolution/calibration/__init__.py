"""Fit a model's parameters, its agents' personal values, or any numbers to data. See docs/calibration.md."""

from evolution.calibration.cmaes import Calibration, calibrate, read_bounds
from evolution.calibration.parameters import ParametersCalibration, calibrate_parameters
from evolution.calibration.values import ValuesCalibration, calibrate_values

__all__ = [
    "Calibration",
    "ParametersCalibration",
    "ValuesCalibration",
    "calibrate",
    "calibrate_parameters",
    "calibrate_values",
    "read_bounds",
]
