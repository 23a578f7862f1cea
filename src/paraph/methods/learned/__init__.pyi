from .mixed import MixedTemplate as MixedTemplate
from .model import Model as Model
from .pen.matcher import PenModel as PenModel
from .scan.matcher import ScanModel as ScanModel
from .template import LearnedTemplate as LearnedTemplate
