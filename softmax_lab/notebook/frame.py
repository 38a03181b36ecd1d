"""A page as a cell's output: a sandboxed frame that carries all it needs, compressed.

A frame needs no extension, survives saving, has keys only with the focus, and ends with its cell.
"""

import base64
import gzip
from html import escape

from softmax_lab.text import Text

UNPACK = """<!doctype html><script>
const bytes = Uint8Array.from(atob('%s'), (letter) => letter.charCodeAt(0));
const page = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
page.text().then((html) => { document.open(); document.write(html); document.close(); });
</script>"""
STYLE = "width: 100%; height: 500px; border: 0"


def framed(page: bytes, t: Text) -> str:
    """Jupyter strips the frame from a notebook that it does not trust, and leaves its text."""
    loader = UNPACK % base64.b64encode(gzip.compress(page, 4, mtime=0)).decode()
    return (
        f'<iframe sandbox="allow-scripts allow-downloads" style="{STYLE}" '
        f'title="{escape(t("app.name"))}" srcdoc="{escape(loader)}">'
        f"{escape(t('watch.untrusted'))}</iframe>"
    )
