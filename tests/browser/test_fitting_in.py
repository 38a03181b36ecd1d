"""Nothing covers, or runs into, anything else."""

import pytest
from playwright.sync_api import expect

OVERFLOW = "all => Math.max(...all.map(one => one.scrollWidth - one.clientWidth))"


def test_twelve_classes_fit_the_errors_panel(lab):
    lab.open("classes=12&points=1000&steps=50&panel=errors").to_end()
    assert lab.page.locator(".lab-panel-body, .lab-matrix td").evaluate_all(OVERFLOW) == 0
    expect(lab.page.locator(".lab-matrix").first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("query", ["loss=squared&lr=5", "reduction=sum&points=3000&lr=0.001"])
def test_huge_losses_keep_to_their_own_place(lab, query):
    lab.open(f"{query}&steps=30").to_end()
    assert lab.page.locator(".lab-readout").evaluate_all(OVERFLOW) == 0


def test_heatmaps_have_the_maps_proportions(lab):
    lab.open().settle()
    large, small = (
        lab.chart(c).locator(".nsewdrag").first.bounding_box() for c in ("map0", "heatmaps")
    )
    assert small["height"] / small["width"] == pytest.approx(
        large["height"] / large["width"], rel=0.02
    )


def test_the_curves_options_leave_the_camera_free(lab):
    lab.open("steps=20").to_end()
    lab.chart("curves").hover()
    assert lab.download(lab.chart("curves").get_by_label("Save as PNG")).stat().st_size > 1000


def test_on_a_tablet_no_toolbar_covers_the_charts(new_lab):
    lab = new_lab(viewport={"width": 1024, "height": 768}, has_touch=True, is_mobile=True).open()
    lab.settle()
    assert lab.page.locator(".modebar").count() == 3
    expect(lab.page.locator(".modebar:visible")).to_have_count(0)
