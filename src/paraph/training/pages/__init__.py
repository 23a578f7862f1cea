"""Trains the networks that find signatures and lift them off print. It needs the extra `train`."""

from paraph.errors import import_extra

for _module in ("cv2", "onnx", "torch"):
    import_extra(_module, "train", "training the networks for pages")
