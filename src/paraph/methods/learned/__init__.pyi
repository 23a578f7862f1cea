from .model import Model as Model
from .pen.matcher import PenModel as PenModel
from .scan.matcher import ScanModel as ScanModel
