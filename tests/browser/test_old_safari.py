"""Chromium, without what Streamlit's script asks for and Safari 16.4 lacks."""

import pytest
from playwright.sync_api import expect

AGEING = """{
    for (const name of Object.getOwnPropertyNames(Iterator.prototype))
        delete Iterator.prototype[name];
    delete window.Iterator;
    const make = (Plain, given) => {
        if (given[1]?.includes("v")) throw new SyntaxError("Invalid flags");
        return new Plain(...given);
    };
    window.RegExp = new Proxy(RegExp, { construct: make, apply: (R, _, given) => make(R, given) });
}"""


@pytest.mark.parametrize("query", ["", "page=derivation&lang=zh"])
def test_the_page_starts_without_iterator_helpers_or_the_v_flag(lab, query):
    lab.page.add_init_script(AGEING)
    expect(lab.open(query, wait_for=".main-svg").player).to_be_visible()
