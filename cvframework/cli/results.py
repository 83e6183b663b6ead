"""A command's results: printed as text or JSON, and written to the files that were named."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cvframework.cli.output import print_json, say, to_json
from cvframework.display import printable
from cvframework.report.settings import versions

if TYPE_CHECKING:
    from cvframework.files.dataset import Dataset

Columns = Mapping[str, Sequence[Any]]
_SETTINGS = "metric noise truth_noise missing spelling sample seed clusterer k runs fraction"


def deliver(
    args: argparse.Namespace,
    dataset: "Dataset",
    text: str,
    record: Mapping[str, Any],
    **tables: Callable[[], Columns],
) -> None:
    """Write the files and then print. `tables` has a maker for each output option."""
    from cvframework.files.writing import csv_text, write_files

    def whole_record() -> dict[str, Any]:
        settings = {name: getattr(args, name) for name in _SETTINGS.split() if name in args}
        return {**record, **dataset.used, "settings": settings, "versions": versions()}

    texts = {}
    for option, make in tables.items():
        if not (path := vars(args).get(option)):
            continue
        columns = make()
        rows = zip(*columns.values(), strict=True)
        if path.lower().endswith(".csv"):
            texts[path] = csv_text(list(columns), rows)
        else:
            as_objects = [dict(zip(columns, row, strict=True)) for row in rows]
            texts[path] = to_json(whole_record() if option == "output" else as_objects) + "\n"
    write_files(texts, inputs=args.files)
    if args.json:
        print_json(whole_record())
    else:
        say("\n".join(map(printable, account(dataset.used))) + f"\n\n{text}")
        for path in texts:
            say(f"Wrote {printable(path)}")


def account(used: dict[str, Any]) -> list[str]:
    """Lines that say how each file was read, and which rows and columns were used."""
    from cvframework.files.table import listed

    lines = []
    for file in used["files"]:
        how = [file["format"]]
        for key in ("sheet", "embedding", "encoding", "separator", "decimal"):
            how += [f"{key} {file[key]!r}"] if file.get(key) else []
        if "header_row" in file:
            how += [f"header on row {file['header_row']}" if file["header_row"] else "no header"]
        lines.append(f"Read {file['path']}: {file['rows']:,} rows ({', '.join(how)})")
    changes = {"rows_dropped": "dropped", "singletons": "missing labels made singletons"}
    extras = "".join(f", {used[key]:,} {text}" for key, text in changes.items() if used[key])
    columns = [f"{role} {listed(names, 8)}" for role, names in used["columns"].items() if names]
    standardized = " (standardized)" * used["standardized"]
    lines.append(f"Used {used['rows']:,} rows{extras}: {'; '.join(columns)}{standardized}")
    for reason in dict.fromkeys(used["left_out"].values()):
        names = [name for name, why in used["left_out"].items() if why == reason]
        lines.append(f"Left out {listed(names, 8)} ({reason})")
    return lines
