"""Which format a file's name stands for."""

from cwembed.files import check_compression, check_uncompressed, format_suffix

_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_READ = _FORMATS | {".xlsm": "xlsx"}
_WRITTEN = _FORMATS | {".json": "json"}
_SPREADSHEETS = (".xls", ".xlsb", ".xlsm", ".ods", ".numbers")
_DATA_FILES = (".arrow", ".avro", ".db", ".feather", ".h5", ".npy", ".orc", ".pickle", ".pkl", ".sqlite")
_DOCUMENTS = (".doc", ".docx", ".odt", ".pdf", ".rtf")
_MARKUP = (".htm", ".html", ".md", ".xml", ".yaml", ".yml")  # may be read as a text per line

TYPED = ("xlsx", "parquet")  # binary formats, whose cells have types


def _format(path: str, formats: dict[str, str], refused: tuple[str, ...], advice: str) -> str | None:
    check_compression(path)
    suffix = format_suffix(path)
    if suffix in refused and suffix not in formats:
        raise ValueError(f"{path}: {suffix} files cannot be {advice}")
    if formats.get(suffix) in TYPED:
        check_uncompressed(path, f"a {suffix} file")
    return formats.get(suffix)


def input_format(path: str) -> str | None:
    """None leaves it to the contents."""
    advice = "read; save it as .csv, .tsv, .jsonl, .xlsx or .parquet"
    return _format(path, _READ, _SPREADSHEETS + _DATA_FILES + _DOCUMENTS, advice)


def output_format(path: str) -> str | None:
    """None leaves it to the input."""
    advice = "written; end the name in .csv, .tsv, .jsonl, .json, .xlsx or .parquet"
    return _format(path, _WRITTEN, _SPREADSHEETS + _DATA_FILES + _DOCUMENTS + _MARKUP, advice)
