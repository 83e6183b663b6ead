"""A finished report, and its HTML."""

import html
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from cvframework.display import printable
from cvframework.plots.text import percent
from cvframework.report import clusters, verdict
from cvframework.report.figures import pictures
from cvframework.report.settings import versions
from cvframework.report.study import Study
from cvframework.report.wording import number
from cvframework.selection.judging import SEPARATION

MOST_ROWS = 50  # in any list or table of clusters or clusterings


class Report:
    """What `report` found. It prints as its verdict, and shows as the page in a notebook.

    Attributes:
        verdict: the headline.
        findings: a sentence or two on each topic, by topic.
        weak: each weak cluster's faults, by label.
        study: the results behind them: `.labels`, and `.choice`, `.ranking`, `.internal`,
            `.external` and `.stability`, each None if it was not done.
    """

    def __init__(self, study: Study, title: str, settings: Mapping[str, object]) -> None:
        self.study, self.title, self.settings = study, title, settings
        self._findings, self._clusters = verdict.findings(study), clusters.examine(study)
        self.verdict = verdict.headline(study, self._findings)
        self.findings = {finding.topic: finding.text for finding in self._findings}
        self.weak = {each.label: each.faults for each in self._clusters if each.faults}

    @cached_property
    def html(self) -> str:
        """The page. It holds its own pictures and styles, and no script."""
        import jinja2
        from markupsafe import Markup

        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: value if isinstance(value, Markup) else printable(value),
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters |= {"number": number, "percent": percent}
        return environment.get_template("page.html").render(
            report=self,
            study=self.study,
            findings=self._findings,
            clusters=self._clusters,
            pictures=pictures(self.study),
            versions=versions(),
            most=MOST_ROWS,
            least_purity=clusters.LEAST_PURITY,
            crowded=clusters.CROWDED,
            scales={
                SEPARATION: verdict.BORDERS,
                "adjusted_rand": verdict.AGREEMENT,
            },
        )

    def save(self, path: str | Path) -> None:
        """Write the page to a file, whole or not at all."""
        from cvframework.files.writing import write_files

        write_files({Path(path): self.html})

    def __repr__(self) -> str:
        lines = [self.verdict, "", *(f"{topic}: {text}" for topic, text in self.findings.items())]
        return "\n".join(map(printable, lines))

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe sandbox title="Report" srcdoc="{html.escape(self.html)}" '
            'style="width:100%;height:40em;border:0"></iframe>'
        )
