"""A template that judges each query on the channels that it shares with the references."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.channels import Channels, channels_of
from paraph.signature import Trajectory
from paraph.verification.template import Template

Model = TypeVar("Model")


class AdaptiveTemplate(Template, Generic[Model]):
    """Fits a model for `channels` at once, and one for fewer when a query first needs it."""

    def __init__(self, channels: Channels) -> None:
        self._channels = channels
        self._models = {channels: self._fit(channels)}

    @abstractmethod
    def _fit(self, channels: Channels) -> Model: ...

    @abstractmethod
    def _score(
        self, model: Model, signatures: Sequence[Trajectory], channels: Channels
    ) -> Floats: ...

    def channels(self, signature: Trajectory) -> tuple[str, ...]:
        return self._shared(signature).names

    def match(self, signatures: Sequence[Trajectory]) -> Floats:
        groups = defaultdict(list)
        for index, signature in enumerate(signatures):
            groups[self._shared(signature)].append(index)
        scores = np.empty(len(signatures))
        for channels, group in groups.items():
            queries = [signatures[index] for index in group]
            scores[group] = self._score(self._model(channels), queries, channels)
        return scores

    def _shared(self, signature: Trajectory) -> Channels:
        return self._channels & channels_of(signature)

    def _model(self, channels: Channels) -> Model:
        if channels not in self._models:
            self._models[channels] = self._fit(channels)
        return self._models[channels]
