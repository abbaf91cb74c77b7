"""The largest inputs that are read. Each is checked before the memory for it is taken."""

from cgpfc_cli.errors import InputError

MAX_BYTES = 2 * 1024**3
MAX_CELLS = 200_000_000
MAX_SIDE = 5_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The content is larger than the limit of {MAX_BYTES / 1024**3:g} GiB. "
            "Keep fewer genes or samples."
        )


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"The matrix is larger than the limit of {MAX_CELLS:,} cells. "
            "Keep fewer genes or samples."
        )


def check_shape(rows: int, columns: int) -> None:
    check_cells(int(rows) * int(columns))
    if max(rows, columns) > MAX_SIDE:
        raise InputError(
            f"The matrix is larger than the limit of {MAX_SIDE:,} rows or columns. "
            "Keep fewer genes or samples."
        )
