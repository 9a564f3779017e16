"""Run Great Expectations on a frame, in memory and without telemetry."""

from functools import cache
from typing import Any

import pandas as pd

from footy_assets.quality.library import gx

MAX_EXAMPLE_COUNT = 3


def list_failed_expectations(frame: pd.DataFrame, expectations: list[Any], key: tuple[str, ...] = ()) -> list[str]:
    """Return a message for each of `expectations` that `frame` fails, with a row count and examples of `key`."""
    frame = frame.reset_index(drop=True)
    batch = _get_batch_definition().get_batch(batch_parameters={"dataframe": frame})
    suite = gx.ExpectationSuite(name="footy", expectations=expectations)
    if batch.validate(suite, result_format="BOOLEAN_ONLY").success:  # collecting examples doubles the time
        return []
    result_format = {"result_format": "SUMMARY", "partial_unexpected_count": MAX_EXAMPLE_COUNT}
    results = batch.validate(suite, result_format=result_format)
    return sorted(_describe_failure(result, frame, key) for result in results.results if not result.success)


def _describe_failure(result: Any, frame: pd.DataFrame, key: tuple[str, ...]) -> str:
    rule, details = result.expectation_config.description, result.result
    if "unexpected_count" not in details:
        return rule
    rows = frame.loc[details.get("partial_unexpected_index_list", [])[:MAX_EXAMPLE_COUNT], list(key)]
    examples = [" ".join(map(str, row)) for row in rows.itertuples(index=False)] or details["partial_unexpected_list"]
    return f"{rule}, but {details['unexpected_count']:,} rows are not, such as {'; '.join(map(str, examples))}"


@cache
def _get_batch_definition() -> Any:
    types = gx.data_context.types.base
    configuration = types.DataContextConfig(
        store_backend_defaults=types.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=types.ProgressBarsConfig(globally=False),
    )
    context = gx.get_context(configuration, mode="ephemeral")
    frames = context.data_sources.add_pandas("frames").add_dataframe_asset("frame")
    return frames.add_batch_definition_whole_dataframe("whole")
