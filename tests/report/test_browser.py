"""The page as headless Chromium shows it, measured from a page that frames it."""

import html
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import cvframework as cvf

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
)
WIDTHS = 360, 1200
FRAMES = """<meta charset="utf-8">{frames}<pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({{contentDocument: page}}) => ({{
    text: page.body.innerText,
    title: page.title,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    tags: [...page.querySelectorAll("*")].map(each => each.localName),
    links: [...page.querySelectorAll("[src], [href]")].map(each => each.src || each.href),
    pictures: [...page.images].map(each => each.naturalWidth),
    tops: [...page.querySelectorAll("section")].map(each => [each.offsetTop, each.id]),
  }})));
</script>"""
MARKUP = '</title><script>document.title = "changed"</script><marquee>'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on PATH")


@pytest.fixture(scope="module")
def views(blobs, odd_names, tmp_path_factory):
    data, groups = blobs
    labels = np.append(odd_names, "long" * 40)[2 * groups + np.arange(120) % 2]
    cvf.report(
        pd.DataFrame(data, columns=[MARKUP, "y"]),
        {MARKUP: labels, "shuffled": np.arange(120) % 6},
        truth=labels,
        references=[groups],
        title=MARKUP,
    ).save((folder := tmp_path_factory.mktemp("browser")) / "report.html")
    frames = "".join(f'<iframe src="report.html" width="{width}"></iframe>' for width in WIDTHS)
    (folder / "frames.html").write_text(FRAMES.format(frames=frames))
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where its sandbox cannot start
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * is_root]
    command = [CHROMIUM, *flags, (folder / "frames.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    found = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", shown.stdout, re.DOTALL)[1]))
    return dict(zip(WIDTHS, found, strict=True))


@pytest.mark.parametrize("width", WIDTHS)
def test_the_page_fits_with_the_verdict_first_and_every_picture_drawn(views, width):
    view = views[width]
    assert view["overflow"] == 0
    order = [name for _, name in sorted(view["tops"])]
    assert order == ["verdict", "scores", "weak", "plots", "ranking", "settings"]
    assert len(view["pictures"]) == 4
    assert min(view["pictures"]) > 400


def test_the_page_refers_to_nothing_outside_itself(views):
    assert {link.partition(":")[0] for link in views[1200]["links"]} == {"data"}


def test_names_stay_text(views, odd_names):
    view = views[1200]
    assert view["title"] == MARKUP
    assert not {"script", "marquee"} & set(view["tags"])
    for text in *odd_names, f"“{MARKUP}” ranks first", f"{MARKUP}, y":
        assert text in view["text"]
