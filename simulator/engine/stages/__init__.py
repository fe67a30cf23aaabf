"""Every stage that a group can have. A `Stage` in any module of this package is one."""

import importlib
import pkgutil

from simulator.engine.stages.stage import Stage

STAGES: dict[str, Stage] = {
    stage.name: stage
    for module in pkgutil.iter_modules(__path__)
    for stage in vars(importlib.import_module(f"{__name__}.{module.name}")).values()
    if isinstance(stage, Stage)
}
