"""All that our styles and scripts assume of Streamlit's markup. A browser test finds each."""

import re

SELECTORS = {
    "app": ".stApp",
    "running": "[data-test-script-state=running]",
    "stale": "[data-stale]",
    "main": "[data-testid=stMainBlockContainer]",
    "header": "[data-testid=stHeader]",
    "toolbar": "[data-testid=stToolbar]",
    "status": "[data-testid=stStatusWidget]",
    "sidebar": "[data-testid=stSidebar]",
    "sidebar-header": "[data-testid=stSidebarHeader]",
    "sidebar-content": "[data-testid=stSidebarUserContent]",
    "sidebar-opener": "[data-testid=stExpandSidebarButton]",
    "row": "[data-testid=stHorizontalBlock]",
    "column": "[data-testid=stVerticalBlock]",
    "wrapper": "[data-testid=stLayoutWrapper]",
    "html": "[data-testid=stHtml]",
    "markdown": "[data-testid=stMarkdownContainer]",
    "label": "[data-testid=stWidgetLabel]",
    "slider": "[data-testid=stSlider]",
    "slider-value": "[data-testid=stSliderThumbValue]",
    "switch": "[data-testid=stCheckbox]",
    "chosen": "[data-testid=stButtonGroup] [aria-checked=true]",
    "popover": "[data-testid=stPopoverBody]",
}
# Streamlit asks for these only once the page has come, and the first picture waits for them.
LATE_MODULES = "BidiComponent", "serialization", "recordbatch", "_arrayReduce", "Html", "purify"


def with_selectors(style: str) -> str:
    """A style sheet names them as CSS's custom selectors, such as `:--sidebar`."""
    return re.sub(r":--([a-z-]+)", lambda name: SELECTORS[name[1]], style)
