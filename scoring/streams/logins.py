from scoring.streams.declaration import Field, Kind, Metric, Stream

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
            where={"status": ("failure",)},
        ),
        Metric(
            "new_addresses",
            "New addresses",
            "Came from {} new addresses",
            (2, 3, 8),
            newcomer_share=0.3,
            new="ip",
            memory=32,
        ),
        Metric("new_networks", "New networks", "Came from {} new networks", (0.7, 1, 2), new="asn", memory=16),
        Metric(
            "new_countries",
            "New countries",
            "Came from {} new countries",
            (0.5, 0.7, 1),
            weight=1.5,
            new="country",
            memory=8,
        ),
        Metric("new_devices", "New devices", "Used {} new devices", (0.7, 1, 2), new="device", memory=16),
    ),
)
