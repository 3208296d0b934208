from scoring.streams.declaration import TIME_HABITS, Bin, Campaigns, Component, Field, Habit, Kind, Link, Memory, Metric, Stream

FAILED = {"status": ("failure",)}
ENTERED = {"status": ("success", None)}

LOGINS = Stream(
    name="logins",
    noun="login",
    contact="ip",
    own_fields=(
        Field("status", Kind.CHOICE, ("success", "failure"), identifies=True),
        Field("ip", identifies=True),
        Field("asn"),
        Field("country"),
        Field("user_agent", identifies=True),
        Field("device", identifies=True),
        Field("browser", derived=True, follows="user_agent"),
        Field("system", derived=True, follows="user_agent"),
    ),
    metrics=(
        Metric("count", "Attempts", "Tried to sign in {} times", (6, 12, 40)),
        Metric(
            "failures",
            "Failures",
            "Failed to sign in {} times",
            (3, 4, 5),
            weight=1.5,
            newcomer_share=0.8,
            where=FAILED,
        ),
        Metric(
            "new_addresses",
            "New addresses",
            "Came from {} new addresses",
            (2, 3, 8),
            newcomer_share=0.3,
            new="ip",
        ),
        Metric("new_networks", "New networks", "Came from {} new networks", (0.7, 1, 2), new="network"),
        Metric(
            "new_countries",
            "New countries",
            "Came from {} new countries",
            (0.5, 0.7, 1),
            weight=1.5,
            new="country",
        ),
        Metric("new_devices", "New devices", "Used {} new devices", (0.7, 1, 2), new="device"),
    ),
    size=None,
    memories=(
        Memory("ip", ("ip",), 40),
        Memory("network", ("network",), 20, infrastructure=True),
        Memory("country", ("country",), 8, infrastructure=True),
        Memory("device", ("device",), 16, infrastructure=True),
        Memory("browser", ("browser", "system"), 10, infrastructure=True),
        Memory("system", ("system",), 6),
    ),
    components=(
        Component("outcome", "Outcome", (Bin("that worked", 0.9, 0.6, ENTERED), Bin("that failed", 0.1, 0.4, FAILED))),
        Component(
            "place",
            "Place",
            (
                Bin("from a usual address", 0.7, 0.02),
                Bin("from an unfamiliar address ({ip})", 0.22, 0.08, new="ip"),
                Bin("from an unfamiliar network ({network})", 0.07, 0.45, new="network"),
                Bin("from an unfamiliar country ({country})", 0.01, 0.45, new="country"),
            ),
        ),
        Component(
            "equipment",
            "Device",
            (
                Bin("on a usual device", 0.9, 0.02),
                Bin("on an unfamiliar device", 0.06, 0.28, new="device"),
                Bin("in an unfamiliar browser ({browser})", 0.02, 0.3, new="browser"),
                Bin("on an unfamiliar system ({system})", 0.02, 0.4, new="system"),
            ),
        ),
    ),
    links=(
        Link("ip", "Address", "ip", {}, campaigns=True),
        Link("network", "Network", "network", {}, specific=False, campaigns=True, memory="network"),
        Link("country", "Country", "country", {}, specific=False, memory="country"),
        Link("agent", "User agent", "user_agent", {}, specific=False, campaigns=True, memory="browser"),
        Link("device", "Device", "device", {}, campaigns=True),
        Link("wave", "Unknown names", None, {}, specific=False, campaigns=True),
    ),
    campaigns=Campaigns(
        miss=FAILED,
        hit=ENTERED,
        usual_misses=0.2,
        least_misses=0.5,
        missed="failed to sign in to {}",
        was_hit="were entered",
        hits_open_cases=True,
    ),
    habits=(Habit("failed", "that failed", FAILED), *TIME_HABITS),
    listed=("ip", "asn", "device", "account"),
    repeat_weight=0.15,
)
