"""What Apple Intelligence keeps, and the one part of it that can be exported."""

from memlens.records import View
from memlens.vendor.design import Fact, Map, Part
from memlens.vendor.loader import Layout

PERSONAL_CONTEXT = View(
    layout="apple",
    name="personal context",
    title="Personal context",
    role="memory",
    kept_in="An index on the device; no export is known",
    stage="derived",
    reach="retrievable",
    known="reported",
    rule="Siri is reported to search the mail, messages and files on the device when asked.",
)
REQUESTS = View(
    layout="apple",
    name="requests",
    title="Request log",
    role="conversations",
    kept_in="Apple_Intelligence_Report.json",
    stage="note",
    reach="stored",
    known="reported",
    rule="The report is a log for you to inspect, and is not known to be given to a model.",
    position=1,
)

APPLE = Layout(
    name="apple",
    title="Apple Intelligence",
    expects="an Apple Intelligence Report",
    how_to_export=(
        "1. Open **Settings → Privacy & Security → Apple Intelligence Report**.\n"
        "2. Set the duration to 7 days, and use the device for a while.\n"
        "3. Choose **Export Activity**, and upload `Apple_Intelligence_Report.json`."
    ),
    how_to_list=(
        "Apple shows no list of what Siri knows about you, and the report has none. Ask Siri "
        "about yourself one subject at a time, and write each answer on its own line."
    ),
    views=(PERSONAL_CONTEXT, REQUESTS),
    traits={
        "location": Fact(
            "On the device, with some requests sent to Apple's cloud.", "reported", "On the device"
        ),
        "trails": Fact(
            "None: the report logs requests, for 15 minutes or 7 days.", "reported", "No source"
        ),
        "omits": Fact(
            "Personal context, Siri's history and all older requests.",
            "reported",
            "All but recent requests",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "Request log", (REQUESTS,)),
            Part(
                "derived",
                "Index of mail, messages, files",
                (PERSONAL_CONTEXT,),
                stuck=Fact(
                    "Siri has no list of memories to edit. A fact is corrected in the app "
                    "that it came from.",
                    "reported",
                    "No list to edit",
                ),
            ),
        ),
    ),
)
