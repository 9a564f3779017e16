"""Size limits, checked before the matrices that they bound are allocated."""

from footy_assets.errors import InputError

MAX_CATEGORIES = 1_000  # of one covariate, since each category is a dense column
MAX_DENSE_COLUMNS = 5_000  # each iteration factors a dense matrix of this order: 200 MB and seconds at the limit
MAX_MATRIX_CELLS = 100_000_000  # rows × columns of a design matrix: 800 MB, of which a fit holds about four copies
MAX_GROUP_TERMS = 10  # random terms of one group; 10 have 55 variances and covariances


def check_category_count(name: str, category_count: int) -> None:
    """Raise `InputError` if the covariate `name` has more than `MAX_CATEGORIES` categories."""
    if category_count > MAX_CATEGORIES:
        raise InputError(
            f"{name} is categorical with {category_count:,} values; the limit is {MAX_CATEGORIES:,}."
            " Convert it if it holds numbers, or make it a group, as in (1|column)."
        )


def check_matrix_size(row_count: int, column_count: int) -> None:
    """Raise `InputError` if a design matrix of this shape exceeds `MAX_DENSE_COLUMNS` or `MAX_MATRIX_CELLS`."""
    max_columns = min(MAX_DENSE_COLUMNS, MAX_MATRIX_CELLS // max(row_count, 1))
    if column_count > max_columns:
        raise InputError(
            f"The formula's terms expand to about {column_count:,} columns; for {row_count:,} rows the limit is"
            f" {max_columns:,}. Remove an interaction, or make a categorical covariate a group, as in (1|column)."
        )
