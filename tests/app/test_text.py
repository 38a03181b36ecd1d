import re
from string import Formatter

from softmax_core.tables import MESSAGES
from softmax_lab.text import catalogue

EN = catalogue("en") | {f"table_error.{code}": text for code, text in MESSAGES.items()}
ZH = catalogue("zh")
# Names, file formats and notation, which a Chinese textbook leaves as they are.
UNTRANSLATED = {
    "softmax", "Adam", "scikit", "learn", "Jupyter", "Excel", "NumPy", "plotly", "localhost",
    "PNG", "SVG", "GIF", "CSV", "TSV", "xlsx", "xls", "UTF", "log", "Base", "TOML", "WebAssembly",
}  # fmt: skip


def without_maths(text):
    return re.sub(r"\$.*?\$|`.*?`", "", text, flags=re.DOTALL)


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(without_maths(text)) if name}


def test_the_catalogues_have_the_same_keys_and_placeholders():
    assert EN.keys() == ZH.keys()
    assert [key for key in EN if placeholders(EN[key]) != placeholders(ZH[key])] == []


def test_no_english_is_left_in_the_chinese():
    def english(text):
        words = re.findall(r"[A-Za-z]{3,}", re.sub(r"{.*?}", "", without_maths(text)))
        return set(words) - UNTRANSLATED

    credits = "credit."  # these name people
    left = {key: english(text) for key, text in ZH.items() if not key.startswith(credits)}
    assert {key: words for key, words in left.items() if words} == {}
