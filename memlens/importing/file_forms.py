"""Notes how each text file was saved, so that a download can be saved in the same way."""

import codecs
from contextlib import suppress

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.decode import LINE_END, decode


def note_forms(out: Collector) -> None:
    for file in (file for file in out.files.values() if file.text):
        with suppress(DamagedFileError), out.export.stream(file.path) as stream:
            data = stream.read()
            file.encoding = decode(data).encoding
            file.byte_order_mark = data.startswith(codecs.BOM_UTF8)
            ends = LINE_END.findall(data.decode(file.encoding, "replace"))
            file.line_ends = ",".join(ends if len(set(ends)) > 1 else ends[:1]) or None
