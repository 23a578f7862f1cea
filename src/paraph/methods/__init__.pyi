from . import hsmm as hsmm
from . import kernel_fusion as kernel_fusion
from . import learned as learned
from . import plain_dtw as plain_dtw
