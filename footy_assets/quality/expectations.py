"""The expectations that footy uses: Great Expectations' own, each with a cached configuration."""

from typing import Any

from pydantic.v1 import PrivateAttr

from footy_assets.quality.library import gx


def _create_subclass(name: str, base: Any) -> Any:
    """A validation reads `configuration` 80 times for each expectation, and `base` serializes itself each time."""

    def get_configuration(self: Any) -> Any:
        if self._configuration is None:
            self._configuration = base.configuration.fget(self)
        return self._configuration

    attributes = {"_configuration": PrivateAttr(None), "configuration": property(get_configuration)}
    return type(base)(name, (base,), {"__module__": __name__, **attributes})


ExpectBetween = _create_subclass("ExpectBetween", gx.expectations.ExpectColumnValuesToBeBetween)
ExpectGreater = _create_subclass("ExpectGreater", gx.expectations.ExpectColumnPairValuesAToBeGreaterThanB)
ExpectInSet = _create_subclass("ExpectInSet", gx.expectations.ExpectColumnValuesToBeInSet)
ExpectNotNull = _create_subclass("ExpectNotNull", gx.expectations.ExpectColumnValuesToNotBeNull)
ExpectNull = _create_subclass("ExpectNull", gx.expectations.ExpectColumnValuesToBeNull)
ExpectUnique = _create_subclass("ExpectUnique", gx.expectations.ExpectColumnValuesToBeUnique)
