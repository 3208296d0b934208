from scoring.detectors.detector import Batch, Detector
from scoring.detectors.links import Links
from scoring.detectors.lists import Listed
from scoring.detectors.patterns import Patterns
from scoring.detectors.ratios import Ratios
from scoring.detectors.shift import Shift
from scoring.detectors.signature import Signature
from scoring.detectors.trained import Boosted, Forest

RATIOS, BOOSTED, FOREST = Ratios(), Boosted(), Forest()
DETECTORS = {each.name: each for each in (RATIOS, Signature(), Shift(), Links(), Listed(), Patterns(), BOOSTED, FOREST)}

__all__ = ["BOOSTED", "DETECTORS", "FOREST", "RATIOS", "Batch", "Detector"]
