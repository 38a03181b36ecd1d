"""Built-in tables, drawing, and uploads."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, serve, streamlit

NAMES = ["<b>x</b>", "**x**", "$x$", "=1+1"]


def table(header="length;width;kind", kinds=("a", "b", "c"), rows=30):
    lines = (f"{i % 3 + i / 99:.2f};{i * 7 % 11};{kinds[i % len(kinds)]}" for i in range(rows))
    return "\r\n".join([header, *lines]).replace(".", ",").encode()


def points(lab):
    return lab.chart().locator(".scatterlayer .point")


@pytest.fixture
def uploading(lab):
    return lab.open("data=upload", wait_for=".lab-notice")


@pytest.mark.parametrize(
    ("name", "axis"), [("iris", "petal length"), ("wine", "alcohol"), ("penguins", "bill length")]
)
def test_built_in_tables_train_well_in_their_own_units(lab, name, axis):
    lab.open(f"data={name}&panel=table").to_end()
    expect(lab.chart().locator(".xtitle")).to_contain_text(axis)
    assert float(lab.page.locator(".lab-accuracy b").inner_text().split("%")[0]) > 90
    expect(lab.page.get_by_text("Rows left out: 2")).to_have_count(int(name == "penguins"))


@pytest.mark.parametrize("touch", [False, True])
def test_drawn_points_can_be_removed_and_undone_and_survive_a_reload(new_lab, touch):
    lab = new_lab(has_touch=touch).open("points=5")
    press = lab.page.touchscreen.tap if touch else lab.page.mouse.click
    lab.unfold("Draw")
    lab.choose("Class to add", "3")
    lab.button("Add").click()
    expect(lab.player).to_contain_class("lab-drawing")
    for pixel in [lab.pixel(x, 0.5) for x in (3, 4, 5)]:  # as fast as clicks can come
        press(*pixel)
    expect(points(lab)).to_have_count(18)
    assert lab.clock == 1000
    assert [edit[-2:] for edit in lab.query["edits"].split("~")] == ["_3"] * 3
    lab.button("Remove").click()
    expect(lab.button("Remove")).to_be_checked()
    press(*lab.pixel(4, 0.5))
    expect(points(lab)).to_have_count(17)
    lab.button("Undo").click()
    expect(points(lab)).to_have_count(18)
    lab.settle()
    lab.page.reload()
    expect(points(lab)).to_have_count(18)


def test_an_upload_trains_and_survives_pages_and_languages_but_reaches_no_one(uploading, new_lab):
    lab = uploading
    lab.upload("marks.csv", table())
    expect(lab.page.get_by_text("marks.csv: 30 rows, 3 columns")).to_be_visible()
    expect(lab.chart().locator(".xtitle")).to_have_text("length")
    for name in "Course", "中文", "实验台":
        lab.button(name).click()
        expect(lab.button(name)).to_be_checked()
    expect(lab.chart().locator(".xtitle")).to_have_text("length")

    other = new_lab(locale="en").open("data=upload", wait_for=".lab-notice")
    expect(other.page.locator(".lab-notice")).to_contain_text("but not its file")
    expect(other.player).to_be_hidden()


def test_columns_can_be_changed_down_to_one_feature(uploading):
    lab = uploading
    lab.upload("marks.csv", table())
    lab.choose("First feature", "width")
    expect(lab.chart().locator(".ytitle")).to_have_text("length")
    lab.choose("Second feature", "(none)")
    expect(lab.chart().locator(".ytick text")).to_have_text(["a", "b", "c"])
    lab.toggle("The table has a header")
    expect(lab.page.get_by_text("marks.csv: 31 rows")).to_be_visible()


def test_a_workbooks_sheet_can_be_chosen(uploading):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, name in (book.active, "first"), (book.create_sheet("Other"), "second"):
        for row in [(name, "kind"), *((i % 5 + 0.5, "ab"[i % 2]) for i in range(12))]:
            sheet.append(row)
    book.save(file)
    uploading.upload("book.xlsx", file.getvalue())
    expect(uploading.chart().locator(".xtitle")).to_have_text("first")
    uploading.choose("Sheet", "Other")
    expect(uploading.chart().locator(".xtitle")).to_have_text("second")


def test_na_is_missing_until_it_is_kept_as_a_class(uploading):
    lab = uploading
    lab.upload("regions.csv", table(kinds=("EU", "None", "NA")))
    expect(lab.page.get_by_text("Rows left out: 10 (10 without “kind”)")).to_be_visible()
    lab.toggle("Keep “NA” as a class")
    expect(lab.chart().locator(".legendtext")).to_contain_text(["EU", "NA", "None"])


def test_an_unusable_file_is_explained_and_the_run_stays(uploading):
    lab = uploading
    lab.upload("good.csv", table())
    expect(lab.chart().locator(".xtitle")).to_have_text("length")
    for name, content, cause in [
        ("broken.xlsx", b"PK\x03\x04 and then nothing", "damaged"),
        ("words.csv", b"a,b\nx,y\nz,w\nx,w\n", "no numeric column"),
    ]:
        lab.upload(name, content)
        expect(lab.page.locator(".lab-notice")).to_contain_text(cause)
        lab.nudge("Learning rate α")
        expect(lab.chart().locator(".xtitle")).to_have_text("length")


def test_users_names_stay_text(uploading):
    lab = uploading
    lab.upload("<i>names.csv", table(";".join(NAMES[:3]), NAMES, rows=40))
    expect(lab.page.locator(".lab-table th")).to_have_text(NAMES[:3])
    expect(lab.chart().locator(".xtitle")).to_have_text(NAMES[0])
    expect(lab.chart().locator(".ytitle")).to_have_text(NAMES[1])
    assert set(NAMES) < set(lab.chart().locator(".legendtext").all_text_contents())
    lab.to_end()
    lab.button("Errors").click()
    expect(lab.page.locator(".lab-table").first.locator("td:first-child")).to_have_text(
        sorted(NAMES)
    )
    lab.button("Errors").click()
    titles = lab.chart("heatmaps").locator(".annotation-text")
    expect(titles).to_have_text([f"P(y={name})" for name in sorted(NAMES)])


def test_a_large_upload_is_never_written_to_disk(new_lab, tmp_path):
    """Pins the setting of Starlette's that keeps it in memory."""
    script = tmp_path / "no_disk.py"
    script.write_text(
        "import tempfile\ntempfile.SpooledTemporaryFile.rollover = None\n"
        + (ROOT / "app.py").read_text()
    )
    with serve(*streamlit(script)) as server:
        lab = new_lab(server.url).open("data=upload&steps=1", wait_for=".lab-notice")
        content = table(rows=99_000)
        assert len(content) > 2**20
        lab.upload("large.csv", content)
        expect(lab.page.get_by_text("large.csv: 99,000 rows")).to_be_visible()


def test_the_class_to_add_follows_the_data(lab):
    lab.open()
    lab.unfold("Draw")
    lab.choose("Class to add", "2")
    lab.choose("Data", "Iris")
    expect(lab.page.get_by_role("combobox", name="Class to add")).to_have_value("versicolor")
    lab.button("Add").click()
    expect(lab.player).to_contain_class("lab-drawing")
    lab.settle()
    lab.click_map(3, 1.5)
    expect(points(lab)).to_have_count(115)
    assert lab.query["edits"].endswith("_2")


def test_a_double_click_with_remove_deletes_one_point(lab):
    lab.open("spread=0.1")  # so that many are under the pointer
    lab.unfold("Draw")
    lab.button("Remove").click()
    expect(lab.player).to_contain_class("lab-drawing")
    lab.page.mouse.dblclick(*lab.pixel(1, 1), delay=120)
    lab.settle()
    assert lab.query["edits"].isdigit()


def test_removing_the_file_removes_its_rows_and_its_pins(uploading):
    lab = uploading
    lab.upload("marks.csv", table())
    expect(points(lab)).to_have_count(24)
    lab.button("Compare").click()
    lab.button("Pin this run").click()
    lab.nudge("Learning rate α")
    lab.page.locator(".st-key-table-remove button:visible").click()
    expect(lab.player).to_be_hidden()
    expect(lab.page.get_by_text("marks.csv")).to_have_count(0)
    assert lab.query.keys() == {"data", "panel", "lr"}


def test_a_pin_whose_file_is_missing_leaves_the_other_runs_on_screen(lab):
    lab.open("panel=compare&pin1=data%3Dupload")
    expect(lab.page.locator(".lab-notice")).to_contain_text("but not its file")
    lab.button("Unpin Your own file").click()
    expect(lab.page.locator(".lab-notice")).to_have_count(0)
    expect(points(lab)).to_have_count(300)


def test_a_look_at_iris_keeps_the_uploads_columns(uploading):
    lab = uploading
    lab.upload("marks.csv", table())
    lab.choose("First feature", "width")
    for data, axis in ("Iris", "petal length (cm)"), ("Your own file", "width"):
        lab.choose("Data", data)
        expect(lab.chart().locator(".xtitle")).to_have_text(axis)


def test_drawn_points_belong_to_the_file_that_they_were_drawn_on(uploading, new_lab):
    uploading.upload("marks.csv", table())
    expect(points(uploading)).to_have_count(24)
    link = f"{uploading.link}&edits=1_1_1"
    for content, count in (table(), 25), (table(rows=60), 45):
        lab = new_lab().open(link, wait_for=".lab-notice")
        lab.upload("marks.csv", content)
        expect(points(lab)).to_have_count(count)


def test_the_encoding_can_be_chosen_and_skipped_rows_are_counted(uploading):
    lab = uploading
    text = "Marks of the year\r\n" + table(kinds=("Größe", "Maß", "Tür")).decode()
    lab.upload("marks.csv", text.encode("cp1252"))
    expect(lab.page.get_by_text("Rows skipped as titles, notes or totals: 1.")).to_be_visible()
    lab.choose("Encoding", "UTF-8")
    expect(lab.page.locator(".lab-notice")).to_contain_text("UTF-8")
    lab.choose("Encoding", "Windows-1252")
    expect(lab.chart().locator(".legendtext")).to_contain_text(["Größe", "Maß", "Tür"])
    assert lab.query["encoding"] == "cp1252"


def test_an_xls_file_reaches_our_own_advice(uploading):
    uploading.upload("old.xls", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))
    expect(uploading.page.locator(".lab-notice").last).to_contain_text(".xlsx")


def test_long_names_differ_on_screen_and_are_whole_on_hover(uploading):
    lab, kinds = uploading, [f"Department of Internal Medicine ward {n}" for n in "ABC"]
    lab.upload("wards.csv", table(kinds=kinds))
    legend = lab.chart().locator(".legendtext")
    expect(legend).to_contain_text([f"ward {n}" for n in "ABC"])
    lab.settle()
    legend.first.hover(force=True)
    expect(lab.chart().locator(".lab-tip span")).to_have_text(kinds)
